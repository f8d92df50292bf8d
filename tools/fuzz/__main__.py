"""Holds random programs to native execution with `weft sim`, and keeps those that fail."""

import argparse
import itertools
import sys
import tempfile
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path

from .cases import Case, Generator, Outcome, Style, Verdict, at_nearest_clock, check, draw_case
from .journal import Journal, Result, summary
from .reduce import reduce


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="fuzz", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--weft", type=Path, default="build/weft", help="the compiler")
    add("--output", type=Path, default="build/fuzz", help="gets the journal and the kept cases")
    add("--seed", type=int, default=1, help="of each generator's first case; the others count up")
    add("--kernels", type=int, default=500, help="how many of our own programs to run")
    add("--csmith", type=int, default=100, help="how many of Csmith's, not counting those skipped")
    add("--networks", type=int, default=100, help="how many actor networks")
    add("--tasks", type=int, default=100, help="how many programs of several stages")
    add("--nests", type=int, default=100, help="how many affine nests, for --style systolic")
    add("--style", type=Style, choices=Style, default="mixed", help="of kernels and Csmith's")
    add("--jobs", type=int, default=1, help="how many cases run at once")
    add("--seconds", type=float, default="inf", help="start no case after this time")
    add("--resume", action="store_true", help="keep the results that the journal already has")
    add("--reduce", action="store_true", help="shrink each case that fails")
    return parser.parse_args()


def reduced(case: Case, outcome: Outcome, weft: Path, directory: Path) -> Case:
    def still_fails(source: str) -> bool:
        return check(replace(case, source=source), weft, directory).signature == outcome.signature

    return replace(case, source=reduce(case.source, still_fails))


def run_case(generator: Generator, seed: int, arguments: argparse.Namespace) -> Result:
    weft, start = arguments.weft.resolve(), time.monotonic()
    with tempfile.TemporaryDirectory(prefix="weft-fuzz-") as directory:
        case = draw_case(generator, seed, arguments.style, Path(directory))
        outcome = check(case, weft, Path(directory))
        if slower := at_nearest_clock(case, outcome):
            case, outcome = slower, check(slower, weft, Path(directory))
        seconds = round(time.monotonic() - start, 2)
        if outcome.verdict not in (Verdict.PASSED, Verdict.SKIPPED):
            path = arguments.output / f"{generator}_{seed}.c"
            path.write_text(case.text)
            if case.network:
                path.with_suffix(".dot").write_text(case.network)
            path.with_suffix(".txt").write_text(outcome.message)
            print(f"{path}: {outcome.verdict}: {outcome.message.splitlines()[0]}", flush=True)
            if arguments.reduce and outcome.verdict == Verdict.FAILED:
                path.write_text(reduced(case, outcome, weft, Path(directory)).text)
    return Result(generator, seed, case.simulator, outcome.verdict, bool(slower), seconds)


def run_campaign(
    generator: Generator, arguments: argparse.Namespace, journal: Journal, deadline: float
) -> list[Result]:
    """A skipped case makes room for the next seed, so the seeds do not depend on the jobs."""
    results: list[Result] = []
    running: set[Future[Result]] = set()
    seeds = itertools.count(arguments.seed)
    missing = getattr(arguments, generator)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        while True:
            if len(running) < min(arguments.jobs, missing) and time.monotonic() < deadline:
                seed = next(seeds)
                if (generator, seed) not in journal.results:
                    running.add(pool.submit(run_case, generator, seed, arguments))
                    continue
                result = journal.results[generator, seed]
            elif running:
                finished = wait(running, return_when=FIRST_COMPLETED).done.pop()
                running.remove(finished)
                journal.add(result := finished.result())
            else:
                return results
            results.append(result)
            missing -= result.verdict != Verdict.SKIPPED


def main() -> int:
    arguments = parse_arguments()
    deadline = time.monotonic() + arguments.seconds
    journal = Journal(arguments.output / "journal.jsonl", arguments.resume)
    has_failed = False
    for generator in Generator:
        if results := run_campaign(generator, arguments, journal, deadline):
            print(summary(generator, results), flush=True)
        has_failed |= any(result.verdict == Verdict.FAILED for result in results)
    return int(has_failed)


sys.exit(main())
