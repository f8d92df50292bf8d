"""Builds random programs with `weft build --verify`, and keeps those that fail."""

import argparse
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from .cases import Case, Outcome, Verdict, check, draw_case
from .reduce import reduce


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="fuzz", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--weft", type=Path, default="build/weft", help="the compiler")
    add("--output", type=Path, default="build/fuzz", help="where failed and refused cases go")
    add("--seed", type=int, default=1, help="of the first case; the others count up from it")
    add("--cases", type=int, default=1000, help="how many to run")
    add("--seconds", type=float, default="inf", help="start no case after this time")
    add("--csmith", type=float, default=0.1, help="the share of cases that Csmith writes")
    add("--simulate", type=float, default=0.05, help="the share also simulated and linted")
    add("--reduce", action="store_true", help="shrink each case that fails")
    return parser.parse_args()


def reduced(case: Case, outcome: Outcome, weft: Path, directory: Path) -> Case:
    def still_fails(source: str) -> bool:
        return check(replace(case, source=source), weft, directory).signature == outcome.signature

    return replace(case, source=reduce(case.source, still_fails))


def run_case(seed: int, arguments: argparse.Namespace, directory: Path) -> Verdict:
    weft = arguments.weft.resolve()
    case = draw_case(seed, arguments.csmith, arguments.simulate, directory)
    outcome = check(case, weft, directory)
    if outcome.verdict in (Verdict.FAILED, Verdict.REFUSED):
        path = arguments.output / f"case_{seed}.c"
        print(f"{path}: {outcome.verdict.value}: {outcome.message.splitlines()[0]}", flush=True)
        if arguments.reduce and outcome.verdict == Verdict.FAILED:
            case = reduced(case, outcome, weft, directory)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(case.text)
    return outcome.verdict


def main() -> int:
    arguments = parse_arguments()
    deadline = time.monotonic() + arguments.seconds
    verdicts: Counter[Verdict] = Counter()
    for seed in range(arguments.seed, arguments.seed + arguments.cases):
        if time.monotonic() > deadline:
            break
        with tempfile.TemporaryDirectory(prefix="weft-fuzz-") as directory:
            verdicts[run_case(seed, arguments, Path(directory))] += 1
    print(", ".join(f"{verdicts[verdict]} {verdict.value}" for verdict in Verdict))
    return 1 if verdicts[Verdict.FAILED] else 0


sys.exit(main())
