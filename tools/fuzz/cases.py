"""A case is a program and the options to build it with. Both follow from its seed."""

import re
import subprocess
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from random import Random

from .csmith import INCLUDE_DIRECTORY, generate_csmith
from .kernels import generate_kernel

TIMEOUT_SECONDS = 60
SCHEDULERS = [
    "asap",
    "alap",
    "fcfs",
    "critical-path",
    "list",
    "force-directed",
    "path-based",
    "exact",
]
IGNORE_UNIT_LIMITS = ["asap", "alap", "force-directed"]
LINT = ["verilator", "--lint-only", "-Wall", "-Wno-DECLFILENAME"]


class Verdict(Enum):
    PASSED = "passed"
    UNCHECKED = "unchecked"  # no call was defined and short enough
    REFUSED = "refused"
    FAILED = "failed"


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    message: str = ""

    @property
    def signature(self) -> str:
        """What stays the same while a failure is reduced."""
        return re.sub(r"in call .*|\d+", "", self.message.partition("\n")[0])


@dataclass(frozen=True)
class Case:
    source: str
    options: tuple[str, ...]
    is_simulated: bool

    @property
    def text(self) -> str:
        """In the form of the files in tests/programs/."""
        return f"// options: {' '.join(self.options)}\n{self.source}"


def draw_options(random: Random) -> list[str]:
    options = ["--clock", str(random.choice([5, 6, 7, 8, 10, 10, 10, 15, 20, 30]))]
    if random.random() < 0.1:
        options = ["--target", "textbook"]
    if random.random() < 0.85:  # which also saves the time of the search
        options += ["--plan-seed", str(random.randint(1, 9999))]
    else:
        options += ["--optimize", random.choice(["balanced", "speed", "area"])]
    scheduler = random.choice(SCHEDULERS) if random.random() < 0.25 else "auto"
    if scheduler != "auto":
        options += ["--scheduler", scheduler]
        options += ["--pipeline"] * (random.random() < 0.5 and scheduler != "path-based")
    if random.random() < 0.25 and scheduler not in IGNORE_UNIT_LIMITS:
        classes = random.choice([["mul"], ["alu"], ["mul", "alu"]])
        options += ["--units", ",".join(f"{name}={random.randint(1, 3)}" for name in classes)]
    return options


def draw_case(seed: int, csmith_share: float, simulated_share: float, directory: Path) -> Case:
    random = Random(seed)
    is_csmith, is_simulated = random.random() < csmith_share, random.random() < simulated_share
    options = draw_options(random)
    if is_csmith:
        options += ["-I", INCLUDE_DIRECTORY]
    source = generate_csmith(random, directory) if is_csmith else generate_kernel(random)
    return Case(source, tuple(options), is_simulated)


def run(command: list[str], directory: Path) -> tuple[int, str]:
    # timeout(1) also ends the compilers and simulators that weft starts.
    result = subprocess.run(
        ["timeout", str(TIMEOUT_SECONDS), *command],
        cwd=directory,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    return result.returncode, result.stdout


def complaint(status: int, output: str) -> str:
    found = re.search(r"(internal error|error|FAIL|%Warning|%Error).*", output, re.S)
    return found[0] if found else f"exit status {status}\n{output}"


def check(case: Case, weft: Path, directory: Path) -> Outcome:
    (directory / "top.c").write_text(case.source)
    arguments = ["top.c", "--top", "top", "-o", ".", *case.options]
    status, output = run([str(weft), "build", *arguments, "--verify"], directory)
    if status:
        return Outcome(
            Verdict.REFUSED if status == 1 else Verdict.FAILED, complaint(status, output)
        )
    if "cannot check behaviour" in output:
        return Outcome(Verdict.UNCHECKED)
    calls = "1" if INCLUDE_DIRECTORY in case.options else "6"
    simulate = [str(weft), "sim", *arguments, "--simulator", "icarus", "--calls", calls]
    for command in [simulate, [*LINT, "top.v"]] if case.is_simulated else []:
        status, output = run(command, directory)
        if status:
            return Outcome(Verdict.FAILED, complaint(status, output))
    return Outcome(Verdict.PASSED)
