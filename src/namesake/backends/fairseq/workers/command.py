"""Usage: command.py NAME OPTIONS. Runs `fairseq-NAME`, which by itself cannot read its own checkpoints."""

import sys
from importlib import import_module

from checkpoints import allow_plain_classes

# Outside the test below, because the process of each GPU imports this file again.
allow_plain_classes()

if __name__ == "__main__":
    import_module(f"fairseq_cli.{sys.argv.pop(1)}").cli_main()
