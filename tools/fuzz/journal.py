"""The results of a campaign, in a file that gets a line for each case as soon as it ends."""

import json
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

from .cases import Verdict

SIMULATORS = ["builtin", "icarus", "verilator"]


@dataclass(frozen=True)
class Result:
    generator: str
    seed: int
    simulator: str
    verdict: str
    is_slowed: bool  # to the clock that weft offered
    seconds: float


class Journal:
    def __init__(self, path: Path, resumes: bool) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        if not resumes or not path.exists():
            path.write_text("")
        results = (Result(**json.loads(line)) for line in path.read_text().splitlines())
        self.results = {(result.generator, result.seed): result for result in results}

    def add(self, result: Result) -> None:
        self.results[result.generator, result.seed] = result
        with self.path.open("a") as file:
            file.write(json.dumps(asdict(result)) + "\n")


def summary(generator: str, results: list[Result]) -> str:
    verdicts = Counter(result.verdict for result in results)
    passes = Counter(result.simulator for result in results if result.verdict == Verdict.PASSED)
    return (
        f"{generator}: {', '.join(f'{verdicts[verdict]} {verdict}' for verdict in Verdict)}\n"
        f"  passed in {', '.join(f'{name} {passes[name]}' for name in SIMULATORS)}; "
        f"{sum(result.is_slowed for result in results)} needed a slower clock; "
        f"{sum(result.seconds for result in results):.0f} s in all"
    )
