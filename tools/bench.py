"""Co-simulates kernels and public suites, and prints cycles, estimated area and compile time."""

import argparse
import json
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from suites import Program, chstone, machsuite

RESOURCES = ("lut", "ff", "dsp", "bram")
COLUMNS = ("cycles", *RESOURCES, "compile ms")
TIMED_BUILDS = 3
EXIT_INPUT = 1


@dataclass
class Row:
    has_passed: bool
    figures: list[int] = field(default_factory=list)
    remark: str = ""


@dataclass
class Run:
    status: int
    output: str
    seconds: float

    @property
    def reason(self) -> str:
        found = re.search(r"(?:(?<!runtime )error|FAIL): (.*)", self.output)
        return found[1] if found else f"exit status {self.status}"


def processor_seconds() -> float:
    """Of the programs run so far, which leaves out their waits on a busy machine."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(words: Sequence[str | Path], directory: Path | None = None) -> Run:
    start = processor_seconds()
    result = subprocess.run(
        words, cwd=directory, capture_output=True, text=True, errors="replace", check=False
    )
    return Run(result.returncode, result.stdout + result.stderr, processor_seconds() - start)


def kernels(folder: Path) -> Iterator[Program]:
    for testbench in sorted(folder.glob("*_tb.c")):
        name = testbench.stem.removesuffix("_tb")
        yield Program(name, folder, (f"{name}.c", "--top", name), f'#include "{testbench.name}"\n')


def simulate(weft: str, program: Program, simulator: str, directory: Path) -> Run:
    words = [weft, "sim", *program.design, "--simulator", simulator]
    if program.testbench:
        (directory / "whole_testbench.c").write_text(program.testbench)
        words += ["--testbench", "whole_testbench.c"]
    return run(words, directory)


def measure(weft: str, program: Program, simulator: str, directory: Path) -> Row:
    program.copy_to(directory)
    simulation = simulate(weft, program, simulator, directory)
    if simulation.status != (EXIT_INPUT if program.must_fail else 0):
        return Row(False, remark=simulation.reason)
    if not re.search(program.must_print, simulation.output):
        return Row(False, remark=f"it did not print {program.must_print}")
    if program.must_fail:
        return Row(True, remark=f"reported: {simulation.reason}")
    cycles = re.findall(r"^cycles: total (\d+)", simulation.output, re.MULTILINE)[-1]
    area = json.loads(next(directory.glob("weft-out/*.json")).read_text())["area"]
    build = [weft, "build", *program.design]
    seconds = min(run(build, directory).seconds for _ in range(TIMED_BUILDS))
    return Row(True, [int(cycles), *(round(area[key]) for key in RESOURCES), round(seconds * 1000)])


def print_line(name: str, verdict: str, cells: list[int] | tuple[str, ...], remark: str) -> None:
    figures = "".join(f"{cell:>11}" for cell in cells)
    print(f"{name:30}{verdict:6}{figures}{remark}", flush=True)


def chosen_programs(
    parser: argparse.ArgumentParser, arguments: argparse.Namespace
) -> list[Program]:
    programs = list(kernels(arguments.kernels))
    if arguments.suites:
        for name, read in (("CHStone", chstone), ("MachSuite", machsuite)):
            if not (arguments.suites / name).is_dir():
                parser.error(f"{arguments.suites} has no folder {name}")
            programs += read(arguments.suites.resolve() / name)
    for pattern in arguments.only:
        if not any(fnmatch(program.name, pattern) for program in programs):
            parser.error(f"no program matches {pattern}")
    return [one for one in programs if any(fnmatch(one.name, wish) for wish in arguments.only)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("kernels", type=Path, help="the directory of the kernels NAME.c that have a NAME_tb.c")
    add("--weft", type=Path, default=Path("build/weft"))
    add("--suites", type=Path, help="the directory that holds CHStone/ and MachSuite/")
    add("--only", nargs="+", default=["*"], metavar="NAME", help="names, with * for any text")
    add("--simulator", default="verilator")
    arguments = parser.parse_args()

    programs, weft = chosen_programs(parser, arguments), str(arguments.weft.resolve())
    print_line("program", "", COLUMNS, "")
    passes = 0
    for program in programs:
        with tempfile.TemporaryDirectory() as directory:
            row = measure(weft, program, arguments.simulator, Path(directory))
        print_line(program.name, "pass" if row.has_passed else "FAIL", row.figures, row.remark)
        passes += row.has_passed
    print(f"{passes} passed, {len(programs) - passes} failed")
    return int(passes < len(programs))


if __name__ == "__main__":
    sys.exit(main())
