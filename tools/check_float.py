"""Runs each floating-point operator's hardware against the host, and prints its cost and error."""

import argparse
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent / "tests/float"
BATCH = 1000  # as in operator.c
MOST_ERROR = 1.0  # in ulp


@dataclass(frozen=True)
class Operator:
    name: str
    operand: str
    result: str
    expression: str  # of x and y
    domain: str = "1"  # the x for which C defines it
    reference: str = ""  # in long double, for an operator that is not exact


def packed(*conditions: str) -> str:
    return " | ".join(f"!!({test}) << {place}" for place, test in enumerate(conditions))


def conversions(real: str) -> list[Operator]:
    operators = [Operator(f"{real}-to-bool", real, "_Bool", "x")]
    for width in (8, 32, 64, 128):
        for prefix, low, high in (("int", f"-0x1p{width - 1}", width - 1), ("uint", "-0.5", width)):
            name = f"{prefix}{width}"
            integer = f"__{name}_t" if width == 128 else f"{name}_t"
            domain = f"x >= {low} && x < 0x1p{high}"
            operators.append(Operator(f"{real}-to-{name}", real, integer, "x", domain))
            operators.append(Operator(f"{real}-from-{name}", integer, real, "x"))
    return operators


def operators_of(real: str, suffix: str, other: str) -> list[Operator]:
    def call(function: str, ending: str = suffix) -> str:
        is_binary = function in ("fmin", "fmax", "fmod", "copysign", "pow")
        return f"{function}{ending}({'x, y' if is_binary else 'x'})"

    exact = {"add": "x + y", "subtract": "x - y", "multiply": "x * y", "divide": "x / y"}
    functions = "sqrt fabs copysign floor ceil trunc round rint fmin fmax fmod"
    exact |= {"negate": "-x"} | {name: call(name) for name in functions.split()}
    orders = ["x < y", "x <= y", "x > y", "x >= y", "x == y", "islessgreater(x, y)"]
    classes = ["isnan(x)", "isinf(x)", "isfinite(x)", "isnormal(x)", "signbit(x)"]
    tests = {
        "less": "x < y",
        "compare": packed(*orders, *(f"!({order})" for order in orders), "isunordered(x, y)"),
        "classify": packed(*classes, "isinf(x) < 0") + " | fpclassify(x) << 8",
    }
    return [
        *(Operator(f"{real}-{name}", real, real, text) for name, text in exact.items()),
        *(Operator(f"{real}-{name}", real, "int", text) for name, text in tests.items()),
        *(
            Operator(f"{real}-{name}", real, "long", call(name), "fabs(x) < 0x1p63")
            for name in ("lround", "lrint")
        ),
        Operator(f"{real}-to-{other}", real, other, "x"),
        *conversions(real),
        *(
            Operator(f"{real}-{name}", real, real, call(name), reference=call(name, "l"))
            for name in ("exp", "log", "sin", "cos", "pow")
        ),
    ]


OPERATORS = operators_of("float", "f", "double") + operators_of("double", "", "float")


def sim_arguments(operator: Operator, operands: int) -> list[str]:
    """What follows `weft sim`."""
    macros = {
        "OPERAND": operator.operand,
        "RESULT": operator.result,
        "EXPRESSION": operator.expression,
        "DOMAIN": operator.domain,
        "REFERENCE": operator.reference,
        "BATCHES": str(operands // BATCH),
    }
    return [
        str(SOURCES / "operator.c"),
        *("--testbench", str(SOURCES / "operator_tb.c")),
        *("--scheduler", "list", "--pipeline"),  # one copy of the operator, never unrolled
        *(f"-D{name}={value}" for name, value in macros.items() if value),
    ]


def worst_error(output: str) -> float:
    return max(map(float, re.findall(r"^error (\S+) ulp", output, re.MULTILINE)), default=0.0)


def check(operator: Operator, options: argparse.Namespace) -> bool:
    command = [options.weft, "sim", *sim_arguments(operator, options.operands)]
    command += ["--simulator", options.simulator, "-o", options.output]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    error = worst_error(result.stdout)
    if result.returncode or error > MOST_ERROR:
        print(f"{operator.name} FAILED\n{result.stdout}{result.stderr}", flush=True)
        return False
    report = json.loads((options.output / "operator.json").read_text())
    area, loop = report["area"], report["loops"][0]
    figures = [area["lut"], area["ff"], area["dsp"], area["bram"], loop["interval"], loop["depth"]]
    print(f"{operator.name:20}", *(f"{figure!s:>8}" for figure in figures), end="")
    print(f" {error:8.3f}" if operator.reference else "    exact", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weft", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--operands", type=int, default=1_000_000, help="for each operator")
    parser.add_argument("--simulator", default="verilator")
    parser.add_argument("--only", default="", help="a regular expression for the operators' names")
    options = parser.parse_args()
    headings = ["LUTs", "FFs", "DSPs", "BRAMs", "interval", "depth", "ulp"]
    print(f"{'operator':20}", *(f"{heading:>8}" for heading in headings))
    results = [check(each, options) for each in OPERATORS if re.search(options.only, each.name)]
    print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
