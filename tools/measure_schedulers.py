"""Holds `auto` and `exact` to the best-known schedules of a folder of DOT graphs.

The folder has NAME.dot files, optimal.tsv (graph, muls, alus, best_known) and fewest_units.tsv
(graph, latency, best_known_units).
"""

import argparse
import csv
import json
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Case:
    graph: Path
    constraint: tuple[str, str]
    best_known: int


@dataclass
class Result:
    value: int
    is_proven: bool
    seconds: float


def read_rows(table: Path) -> list[dict[str, str]]:
    with table.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def read_cases(folder: Path) -> dict[str, list[Case]]:
    return {
        "fewest steps": [
            Case(
                folder / f"{row['graph']}.dot",
                ("--units", f"mul={row['muls']},alu={row['alus']}"),
                int(row["best_known"]),
            )
            for row in read_rows(folder / "optimal.tsv")
        ],
        "fewest units": [
            Case(
                folder / f"{row['graph']}.dot",
                ("--latency", row["latency"]),
                int(row["best_known_units"]),
            )
            for row in read_rows(folder / "fewest_units.tsv")
        ],
    }


def schedule(weft: Path, scheduler: str, case: Case) -> Result:
    with tempfile.TemporaryDirectory() as output:
        options = ["--target", "textbook", "--scheduler", scheduler, *case.constraint]
        start = time.perf_counter()
        subprocess.run(
            [weft, "build", case.graph, *options, "-o", output], stdout=subprocess.PIPE, check=True
        )
        seconds = time.perf_counter() - start
        report = json.loads(next(Path(output).glob("*.json")).read_text(encoding="utf-8"))
    value = report["steps"] if case.constraint[0] == "--units" else sum(report["units"].values())
    return Result(value, report["proven"], seconds)


def measure(weft: Path, scheduler: str, aim: str, cases: list[Case]) -> None:
    pairs = [(case, schedule(weft, scheduler, case)) for case in cases]
    met = sum(result.value <= case.best_known for case, result in pairs)
    proven = sum(result.is_proven for _, result in pairs)
    seconds = [result.seconds for _, result in pairs]
    print(
        f"{scheduler}, {aim}: meets {met} and proves {proven} of {len(cases)}; "
        f"slowest {max(seconds):.2f} s, all {sum(seconds):.1f} s"
    )
    for case, result in pairs:
        if result.value != case.best_known or not result.is_proven:
            print(
                f"  {case.graph.stem} {' '.join(case.constraint)}: {result.value}"
                f"{'' if result.is_proven else ' unproven'}, best known {case.best_known}, "
                f"{result.seconds:.2f} s"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--weft", type=Path, default=Path("build/weft"))
    parser.add_argument("--schedulers", nargs="+", default=["auto", "exact"])
    arguments = parser.parse_args()
    for scheduler in arguments.schedulers:
        for aim, cases in read_cases(arguments.folder).items():
            measure(arguments.weft, scheduler, aim, cases)


if __name__ == "__main__":
    main()
