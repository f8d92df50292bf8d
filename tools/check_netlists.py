"""Co-simulates the synthesised netlist of each kernel NAME.c that has a NAME_tb.c, on each target.

A pass is kept until the kernel's Verilog or testbench changes, so an interrupted run resumes.
"""

import argparse
import hashlib
import json
import re
import sys
from pathlib import Path

from bench import EXIT_INPUT, run

TARGETS = ("xc7", "ecp5", "ice40")
# A testbench is cut to the calls that fit in so many cycles, but to no less than one.
CYCLES = 500_000


def count_calls(report: Path, cycles: int) -> int:
    fewest_cycles: int = json.loads(report.read_text())["latency"]["min"]
    return max(1, cycles // fewest_cycles)


def check(arguments: argparse.Namespace, testbench: Path, target: str) -> str:
    """Gives one line, which starts with `pass`, `refused` or `FAILED`."""
    name = testbench.stem.removesuffix("_tb")
    directory: Path = arguments.output / target.replace(":", "-")
    family, _, device = target.partition(":")
    design: list[str | Path] = [testbench.with_stem(name), "--top", name, "-o", directory]
    design += ["--target", family, *(["--device", device] if device else [])]
    build = run([arguments.weft, "build", *design])
    if build.status != 0:
        return f"{'refused' if build.status == EXIT_INPUT else 'FAILED'}: {build.reason}"

    calls = str(count_calls(directory / f"{name}.json", arguments.cycles))
    inputs = (directory / f"{name}.v").read_bytes() + testbench.read_bytes() + calls.encode()
    record = directory / f"{name}.{hashlib.sha256(inputs).hexdigest()[:16]}.passed"
    if record.exists():
        return record.read_text()

    simulation = run(
        [arguments.weft, "sim", *design, "--netlist", "--testbench", testbench, "--calls", calls]
    )
    totals = re.search(r"^cycles: total (\d+).* calls (\d+)", simulation.output, re.MULTILINE)
    if simulation.status != 0 or not totals:
        return f"FAILED: {simulation.reason}"
    cut = re.search(r"of the testbench's (\d+) calls", simulation.output)
    outcome = f"pass: {totals[2]} of {cut[1] if cut else totals[2]} calls, {totals[1]} cycles"
    record.write_text(outcome)
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weft", type=Path, default=Path("build/weft"))
    parser.add_argument("--output", type=Path, default=Path("build/netlists"))
    parser.add_argument("--targets", nargs="+", default=TARGETS, metavar="TARGET[:DEVICE]")
    parser.add_argument("--cycles", type=int, default=CYCLES, help="to aim for in each kernel")
    parser.add_argument("kernels", type=Path, help="the directory of the kernels")
    arguments = parser.parse_args()

    outcomes = []
    for target in arguments.targets:
        for testbench in sorted(arguments.kernels.glob("*_tb.c")):
            outcomes.append(check(arguments, testbench, target))
            print(f"{target:12}{testbench.stem.removesuffix('_tb'):16}{outcomes[-1]}", flush=True)
    passed, refused, failed = (
        sum(outcome.startswith(word) for outcome in outcomes)
        for word in ("pass", "refused", "FAILED")
    )
    print(f"{passed} passed, {refused} refused, {failed} failed")
    return int(failed > 0 or passed == 0)


if __name__ == "__main__":
    sys.exit(main())
