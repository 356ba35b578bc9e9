"""The hardware that a network was trained on. A job that goes on from a checkpoint may get another node."""

from pathlib import Path

from namesake.text.files import read_lines, write_lines

# In the folder of the curves, which is emptied whenever training starts from the beginning.
FILE = "hardware.txt"


def note_hardware(curves: str, device: str, processes: int) -> None:
    path = Path(curves) / FILE
    earlier = list(read_lines(path)) if path.is_file() else []
    write_lines(path, dict.fromkeys([*earlier, f"{processes} × {device}" if processes > 1 else device]))


def noted_hardware(curves: str) -> str:
    return ", then ".join(read_lines(Path(curves) / FILE))
