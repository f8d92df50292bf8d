"""Prints the processor time and memory of each case at its usual size and at ten times that."""

import argparse
import importlib
import os
import pkgutil
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from . import Case

GROWTH = 10


def all_cases() -> list[Case]:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    names = [module.name for module in modules if not module.name.startswith("_")]
    return [
        case for name in names for case in importlib.import_module(f"{__package__}.{name}").CASES
    ]


def measure(weft: Path, case: Case, size: int) -> tuple[float, int]:
    """Seconds and megabytes, those of weft's child processes included."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in case.files(size).items():
            Path(folder, name).write_text(text)
        words = [str(weft), *shlex.split(case.command.replace("{size}", str(size)))]
        log = Path(folder, "log")
        with log.open("w") as stream:
            child = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL, stderr=stream)
            _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"{case.name} failed at size {size}:\n{log.read_text()}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weft", type=Path, default=Path("build/weft"))
    parser.add_argument("--only", default="", help="the cases with these words in their name")
    options = parser.parse_args()
    weft = options.weft.resolve()
    print("| command | what grows | size | seconds | at 10 times the size | MB there |")
    print("|---|---|---|---|---|---|")
    for case in all_cases():
        if options.only in case.name:
            small, _ = measure(weft, case, case.size)
            large, megabytes = measure(weft, case, GROWTH * case.size)
            command = case.command.split()[0]
            figures = f"{case.size:,} | {small:.2f} | {large:.2f} | {megabytes}"
            print(f"| `{command}` | {case.name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
