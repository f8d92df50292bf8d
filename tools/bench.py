"""Prints cycles, estimated area and compile time for each kernel NAME.c that has a NAME_tb.c."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

RESOURCES = ("lut", "ff", "dsp", "bram")
COLUMNS = ("cycles", *RESOURCES, "compile ms")
TIMED_BUILDS = 3
EXIT_INPUT = 1


@dataclass
class Row:
    figures: list[int] = field(default_factory=list)
    remark: str = ""
    has_failed: bool = False


def run(*words: str | Path) -> tuple[subprocess.CompletedProcess[str], float]:
    start = time.perf_counter()
    result = subprocess.run(words, capture_output=True, text=True, check=False)
    return result, time.perf_counter() - start


def reason(result: subprocess.CompletedProcess[str]) -> str:
    found = re.search(r"(?:error|FAIL): (.*)", result.stderr + result.stdout)
    return found[1] if found else f"exit status {result.returncode}"


def measure(weft: Path, testbench: Path, directory: Path) -> Row:
    name = testbench.stem.removesuffix("_tb")
    design: list[str | Path] = [testbench.with_stem(name), "--top", name, "-o", directory]
    builds = [run(weft, "build", *design) for _ in range(TIMED_BUILDS)]
    build, seconds = min(builds, key=lambda timed: timed[1])
    if build.returncode == EXIT_INPUT:
        return Row(remark=f"refused: {reason(build)}")
    simulation, _ = run(weft, "sim", *design, "--testbench", testbench)
    cycles = re.search(r"^cycles: total (\d+)", simulation.stdout, re.MULTILINE)
    if simulation.returncode != 0 or not cycles:
        return Row(remark=f"failed: {reason(simulation)}", has_failed=True)
    area = json.loads((directory / f"{name}.json").read_text())["area"]
    return Row([int(cycles[1]), *(round(area[key]) for key in RESOURCES), round(seconds * 1000)])


def print_line(name: str, cells: list[int] | tuple[str, ...], remark: str = "") -> None:
    print(f"{name:16}" + "".join(f"{cell:>12}" for cell in cells) + remark, flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weft", type=Path, default=Path("build/weft"))
    parser.add_argument("kernels", type=Path, help="the directory of the kernels")
    arguments = parser.parse_args()

    print_line("kernel", COLUMNS)
    has_failed = False
    for testbench in sorted(arguments.kernels.glob("*_tb.c")):
        with tempfile.TemporaryDirectory() as directory:
            row = measure(arguments.weft, testbench, Path(directory))
        print_line(testbench.stem.removesuffix("_tb"), row.figures, row.remark)
        has_failed |= row.has_failed
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
