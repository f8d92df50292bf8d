"""A case is a program and the options to simulate it with. Both follow from its seed."""

import re
import signal
import subprocess
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from random import Random

from .algorithms import Algorithm
from .channels import BusKernel, PipelinedKernel, StreamKernel
from .csmith import INCLUDE_DIRECTORY, ends_natively, generate_csmith
from .hazards import Hazards
from .kernels import Kernel
from .nests import Nests
from .networks import random_network
from .pipelines import Pipeline
from .pragmas import add_pragmas
from .programs import CallingKernel, FloatKernel

PROCESSOR_SECONDS = 120  # for each process, so that a busy machine changes no verdict
EXIT_INPUT = 1
VERILOG_PERIOD = 6  # of so many seeds, one goes to a Verilog simulator
PRAGMA_SHARE = 0.25  # of our own programs
ELASTIC_SHARE = 0.15  # of those and Csmith's
FAMILIES: list[type[Kernel | Hazards]] = [*[Kernel] * 3, *[Algorithm] * 4, *[CallingKernel] * 2]
FAMILIES += [FloatKernel, BusKernel, StreamKernel, PipelinedKernel, Hazards]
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
CLOCKS = {
    "xc7": [5, 6, 7, 8, 10, 10, 10, 15, 20, 30],
    "ecp5": [12, 15, 20, 30],
    "ice40": [15, 20, 30, 50],
}
LINT = ["verilator", "--lint-only", "-Wall", "-Wno-DECLFILENAME"]


class Generator(StrEnum):
    KERNELS = "kernels"
    CSMITH = "csmith"
    NETWORKS = "networks"
    TASKS = "tasks"
    NESTS = "nests"


class Style(StrEnum):
    MIXED = "mixed"
    STATIC = "static"
    ELASTIC = "elastic"


class Verdict(StrEnum):
    PASSED = "passed"
    REFUSED = "refused"
    FAILED = "failed"
    UNFINISHED = "unfinished"  # it was built, and the simulation ran out of time
    SKIPPED = "skipped"  # it does not end natively, and is not counted


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    message: str = ""

    @property
    def signature(self) -> str:
        """What stays the same while a failure is reduced."""
        stage = re.search(r"first wrong stage: [^(]*", self.message)
        headline = self.message.partition("\n")[0]
        return stage[0] if stage else re.sub(r"in call .*|\d+", "", headline)


@dataclass(frozen=True)
class Case:
    generator: Generator
    source: str
    options: tuple[str, ...]
    simulator: str
    network: str = ""  # the DOT, where the source is that of actors

    @property
    def top(self) -> str:
        return "main" if self.generator == Generator.CSMITH else "top"

    @property
    def text(self) -> str:
        """In the form of the files in tests/programs/."""
        return f"// options: --top {self.top} {' '.join(self.options)}\n{self.source}"


def draw_options(random: Random) -> list[str]:
    target = random.choice(["xc7"] * 7 + ["ecp5", "ice40", "textbook"])
    options = ["--target", target]
    if target in CLOCKS:
        options += ["--clock", str(random.choice(CLOCKS[target]))]
    if random.random() < 0.7:  # which also saves the time of the search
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
    return options + ["--verify"] * (random.random() < 0.15)


def draw_network(random: Random, seed: int, options: list[str]) -> Case:
    """Half go to Icarus, since only there do calls overlap."""
    network, source = random_network(random)
    if "--units" in options or random.random() < 0.15:  # concurrent actors share no units
        options += ["--optimize", "area"]
    options += ["--seed", str(seed), "--calls", "12", "--stalls", random.choice(["0", "30", "70"])]
    simulator = "builtin" if seed % 2 else "icarus"
    return Case(Generator.NETWORKS, source, tuple(options), simulator, network)


def draw_task_options(random: Random) -> list[str]:
    """None that keeps a program whole."""
    options = draw_options(random)
    while "textbook" in options or "--units" in options:
        options = draw_options(random)
    return options


def as_elastic(options: list[str], random: Random) -> list[str]:
    """Without those that only a schedule can follow."""
    while {"textbook", "--scheduler", "--units"} & set(options):
        options = draw_options(random)
    return [*options, "--style", "elastic"]


def draw_case(generator: Generator, seed: int, style: Style, directory: Path) -> Case:
    random = Random(f"{generator} {seed}")
    options = (draw_task_options if generator == Generator.TASKS else draw_options)(random)
    styling = Random(f"style {generator} {seed}")  # so a seed has one program in either style
    share = {Style.MIXED: ELASTIC_SHARE, Style.STATIC: 0, Style.ELASTIC: 1}[style]
    if generator in (Generator.KERNELS, Generator.CSMITH) and styling.random() < share:
        options = as_elastic(options, styling)
    simulator = "builtin" if seed % VERILOG_PERIOD else "icarus"
    if generator == Generator.CSMITH:
        source = generate_csmith(seed, random.random() < 0.1, directory)
        return Case(generator, source, (*options, "-I", INCLUDE_DIRECTORY), simulator)
    if generator == Generator.NESTS:
        nests = Nests(random)
        source, options = nests.source(), nests.options()
        return Case(generator, source, (*options, "--seed", str(seed), "--calls", "3"), simulator)
    if generator == Generator.NETWORKS:
        return draw_network(random, seed, options)
    if simulator == "icarus" and random.random() < 0.1:
        simulator = "verilator"
    kernel = Pipeline(random) if generator == Generator.TASKS else random.choice(FAMILIES)(random)
    calls = kernel.calls if simulator == "builtin" else max(kernel.calls // 3, 3)
    options += ["--seed", str(seed), "--calls", str(calls)]
    source = kernel.source()
    if random.random() < PRAGMA_SHARE and generator == Generator.KERNELS:
        source = add_pragmas(source, random)
    return Case(generator, source, tuple(options), simulator)


def run(command: list[str], directory: Path) -> tuple[int, str]:
    # The limit also holds for the compilers and simulators that weft starts.
    result = subprocess.run(
        ["prlimit", f"--cpu={PROCESSOR_SECONDS}:", "--core=0", *command],
        cwd=directory,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    return result.returncode, result.stdout


def complaint(status: int, output: str) -> str:
    found = re.search(r"(internal error|(?<!runtime )error|FAIL|%Warning|%Error)\b.*", output, re.S)
    return found[0] if found else f"exit status {status}\n{output}"


def check(case: Case, weft: Path, directory: Path) -> Outcome:
    source, verilog = directory / "top.c", directory / f"{case.top}.v"
    source.write_text(case.source)
    verilog.unlink(missing_ok=True)
    if case.generator == Generator.CSMITH and not ends_natively(source):
        return Outcome(Verdict.SKIPPED)
    command = [str(weft), "sim", source.name, "--top", case.top, "-o", ".", *case.options]
    if case.network:
        source.with_suffix(".dot").write_text(case.network)
        command.append("top.dot")
    status, output = run([*command, "--simulator", case.simulator], directory)
    if not status and case.simulator != "builtin" and case.generator != Generator.CSMITH:
        status, output = run([*LINT, verilog.name], directory)
    if not status:
        return Outcome(Verdict.PASSED)
    if "no array to fold" in output:
        at = case.options.index("--array")
        options = (*case.options[:at], *case.options[at + 2 :])
        return check(replace(case, options=options), weft, directory)
    if status == EXIT_INPUT and not verilog.exists():
        return Outcome(Verdict.REFUSED, complaint(status, output))
    is_out_of_time = status == -signal.SIGXCPU or "CPU time limit exceeded" in output
    if is_out_of_time and verilog.exists() and "FAIL" not in output:
        return Outcome(Verdict.UNFINISHED, f"not simulated in {PROCESSOR_SECONDS} s")
    return Outcome(Verdict.FAILED, complaint(status, output))


def at_nearest_clock(case: Case, outcome: Outcome) -> Case | None:
    """The case at the clock that weft offered, where the one drawn was too fast."""
    offer = re.search(r"the nearest that can be met is --clock ([\d.]+)", outcome.message)
    if not offer:
        return None
    at = case.options.index("--clock") + 1
    return replace(case, options=(*case.options[:at], offer[1], *case.options[at + 1 :]))
