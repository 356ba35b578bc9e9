"""Start one process for each GPU of a job, and see them through together."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory

from namesake.errors import NamesakeError
from namesake.progress import log_to_stderr, relay_messages
from namesake.runtime.signals import on_stop_signal
from namesake.training.world import World, join_world

SECONDS_BETWEEN_LOOKS = 0.1
# All processes are on one machine, so nothing listens on the network.
INTERFACE = "lo" if sys.platform == "linux" else "lo0"
LOOPBACK = {"GLOO_SOCKET_IFNAME": INTERFACE, "NCCL_SOCKET_IFNAME": INTERFACE}


def launch(arguments: Sequence[str], processes: int) -> None:
    """Run Python with these arguments in each process. The program does its work through `work_in_world`."""
    with TemporaryDirectory() as folder, _workers(arguments, processes, Path(folder)) as workers:

        def pass_on() -> None:
            for worker in workers:
                worker.terminate()

        with on_stop_signal(pass_on):
            while None in (statuses := [worker.poll() for worker in workers]) and not any(statuses):
                if mistake := next(Path(folder).glob("mistake-*"), None):
                    raise NamesakeError(mistake.read_text(encoding="utf-8"))
                time.sleep(SECONDS_BETWEEN_LOOKS)
        if failure := next(filter(None, statuses), None):
            raise NamesakeError(f"A training process ended with status {failure}. Run again to go on.")


def work_in_world(work: Callable[[World], None]) -> None:
    log_to_stderr()
    folder, rank = Path(os.environ["NAMESAKE_RENDEZVOUS"]), int(os.environ["RANK"])
    threading.Thread(target=_end_with_launcher, daemon=True).start()
    try:
        with join_world(str(folder / "store"), rank, int(os.environ["WORLD_SIZE"])) as world:
            work(world)
    except NamesakeError as error:
        scratch = folder / f"part-{rank}"
        scratch.write_text(str(error), encoding="utf-8")
        scratch.replace(folder / f"mistake-{rank}")
        # The launcher ends all processes. Leaving first would give the others a traceback each.
        threading.Event().wait()


@contextmanager
def _workers(arguments: Sequence[str], count: int, folder: Path) -> Iterator[list[Popen[bytes]]]:
    variables = LOOPBACK | dict(os.environ) | {"NAMESAKE_RENDEZVOUS": str(folder), "WORLD_SIZE": str(count)}
    command, ranks = [sys.executable, *arguments], map(str, range(count))
    workers = [Popen(command, stdin=PIPE, stderr=PIPE, env=variables | {"RANK": rank}) for rank in ranks]
    relays = [threading.Thread(target=relay_messages, args=[worker.stderr]) for worker in workers]
    for relay in relays:
        relay.start()
    try:
        yield workers
    finally:
        for worker in workers:
            worker.kill()
        for worker, relay in zip(workers, relays, strict=True):
            relay.join()
            worker.communicate()


def _end_with_launcher() -> None:
    """Its pipe closes however the launcher dies. An orphan would keep its GPU, and write checkpoints."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)
