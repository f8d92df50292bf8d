"""Routes each kernel NAME.c that has a NAME_tb.c, and prints how the estimates held.

Results are kept under the content of the Verilog, so a run that is stopped can go on later.
"""

import argparse
import hashlib
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

CLOCKS = {"xc7": (10.0,), "ice40": (20.0, 14.0), "ecp5": (15.0, 12.0)}
TUNING_STRIDE = 3  # logic_share is chosen on every third kernel of the first folder
COMPARED = ("lut", "ff")

Report = dict[str, Any]  # as in TOP.json


@dataclass(frozen=True)
class Result:
    clock: float
    estimate: Report
    measured: Report

    def slack(self) -> float:
        return 1 - float(self.measured["period_ns"]) / self.clock

    def error(self, resource: str) -> float:
        """Of the estimate, as a part of the measurement."""
        estimated, measured = self.estimate[resource], self.measured["area"][resource]
        return float((estimated - measured) / max(measured, 1))


def measure(options: argparse.Namespace, source: Path, target: str, clock: float) -> Result | str:
    """Gives a remark where there is no result."""
    with tempfile.TemporaryDirectory() as directory:
        design = [str(source), "--top", source.stem, "--target", target, "--clock", str(clock)]
        output = Path(directory) / source.stem

        def weft(command: str) -> subprocess.CompletedProcess[str]:
            words = [options.weft, command, *design, "-o", directory]
            return subprocess.run(words, capture_output=True, text=True, check=False)

        def report() -> Any:
            return json.loads(output.with_suffix(".json").read_text())

        if weft("build").returncode:
            return "refused"
        estimate = report()["area"]
        # The Verilog's first line names the target and the clock.
        path = options.cache / hashlib.sha256(output.with_suffix(".v").read_bytes()).hexdigest()
        if not path.exists():
            if estimate["lut"] > options.most_luts:
                return "not routed"
            errors = weft("synth").stderr  # A missed clock is a result too.
            if not report().get("measured"):
                return f"failed: {errors.strip().splitlines()[-1]}"
            path.write_text(json.dumps(report()["measured"]))
    return Result(clock, estimate, json.loads(path.read_text()))


def describe(result: Result | str) -> str:
    if isinstance(result, str):
        return result
    areas = "".join(
        f"{name:>5}{result.estimate[name]:6.0f} /{result.measured['area'][name]:6.0f}"
        for name in COMPARED
    )
    if not result.measured["fits"]:
        return f"{areas}   does not fit"
    return f"{areas}{result.measured['period_ns']:8.2f} ns, slack {result.slack():.0%}"


def summarise(results: Sequence[Result]) -> str:
    slacks = [result.slack() for result in results if result.measured["fits"]]
    if not slacks:
        return "nothing routed"
    met = sum(slack >= 0 for slack in slacks)
    text = f"{met} of {len(slacks)} met; slack median {median(slacks):.0%}, least {min(slacks):.0%}"
    for name in COMPARED:
        errors = [abs(result.error(name)) for result in results]
        text += f"; {name} error median {median(errors):.0%}, worst {max(errors):.0%}"
    return text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weft", type=Path, default=Path("build/weft"))
    parser.add_argument("--cache", type=Path, default=Path("build/timing-cache"))
    parser.add_argument("--target", choices=CLOCKS, help="only this one")
    parser.add_argument("--clock", type=float, help="only this period, in nanoseconds")
    parser.add_argument("--tuning", action="store_true", help="only the kernels for tuning")
    parser.add_argument(
        "--most-luts", type=float, default=math.inf, help="route no design estimated to be larger"
    )
    parser.add_argument("folders", type=Path, nargs="+")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)

    folders = [sorted(folder.glob("*_tb.c")) for folder in options.folders]
    benches = folders[0][::TUNING_STRIDE] if options.tuning else [b for f in folders for b in f]
    has_failed = False
    for target in [options.target] if options.target else CLOCKS:
        for clock in [options.clock] if options.clock else CLOCKS[target]:
            print(f"{target} at {clock:g} ns: estimated / measured")
            results = []
            for bench in benches:
                source = bench.with_stem(bench.stem.removesuffix("_tb"))
                result = measure(options, source, target, clock)
                print(f"  {source.stem:16}{describe(result)}", flush=True)
                if isinstance(result, Result):
                    results.append(result)
                else:
                    has_failed |= result.startswith("failed")
            print(f"{target} at {clock:g} ns: {summarise(results)}\n")
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
