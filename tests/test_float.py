"""Floating point: each operator against the host, and how loops over floats are pipelined."""

import dataclasses
import json
from collections import defaultdict

import pytest

from tools.check_float import MOST_ERROR, OPERATORS, sim_arguments, worst_error

SUM = """T sum(const T a[256]) {
  T total = 0;
  for (int i = 0; i < 256; i++)
    total += a[i];
  return total;
}
"""


def report_of(tmp_path, top):
    return json.loads((tmp_path / "weft-out" / f"{top}.json").read_text())


def grouped(operators):
    """Small exact operators that take the same operands share one simulation."""
    groups = defaultdict(list)
    for each in operators:
        is_large = each.name.endswith(("add", "subtract", "multiply", "divide", "sqrt", "fmod"))
        is_alone = is_large or each.reference
        groups[each.name if is_alone else (each.operand, each.result, each.domain)].append(each)
    return list(groups.values())


@pytest.mark.parametrize(
    "group", grouped(OPERATORS), ids=lambda group: "+".join(each.name for each in group)
)
def test_operator_agrees_with_host_at_one_result_a_cycle(weft, tmp_path, group):
    expressions = ", ".join(each.expression for each in group)
    operator = dataclasses.replace(group[0], expression=expressions)
    options = [f"-DCOUNT={len(group)}", "--simulator", "builtin"]
    output = weft("sim", *sim_arguments(operator, 3000), *options).stdout
    if operator.reference:
        assert 0 < worst_error(output) <= MOST_ERROR
    loops = report_of(tmp_path, "operator")["loops"]
    if "fmod" not in operator.name:
        assert [loop["interval"] for loop in loops] == [1]


@pytest.mark.parametrize("real", ["float", "double"])
@pytest.mark.parametrize(("options", "most_cycles"), [([], 2), (["--reassociate"], 1)])
def test_cycles_for_each_term_of_a_sum(weft, tmp_path, real, options, most_cycles):
    (tmp_path / "sum.c").write_text(SUM)
    weft("build", "sum.c", f"-DT={real}", *options)
    assert report_of(tmp_path, "sum")["latency"]["max"] < 256 * most_cycles + 20


def test_operators_do_not_wait_for_a_shared_table(weft, tmp_path):
    (tmp_path / "f.c").write_text(
        "void f(const float a[64], float b[64]) {\n"
        "  for (int i = 0; i < 64; i++) b[i] = 1 / (2 + 3 / (4 + 5 / a[i]));\n}\n"
    )
    weft("build", "f.c", "--scheduler", "list", "--pipeline")
    assert report_of(tmp_path, "f")["loops"][0]["interval"] == 1


def test_reassociation_balances_a_chain(weft, tmp_path):
    names = [f"x{index}" for index in range(16)]
    parameters = ", ".join(f"float {name}" for name in names)
    (tmp_path / "chain.c").write_text(f"float chain({parameters}) {{ return {'+'.join(names)}; }}")
    cycles = []
    for options in ([], ["--reassociate"]):
        weft("build", "chain.c", *options)
        cycles.append(report_of(tmp_path, "chain")["latency"]["max"])
    assert 2 * cycles[1] < cycles[0]


def test_operators_have_the_line_of_their_use(weft, tmp_path):
    source = "#include <math.h>\nfloat f(float x) {\n  float y = x * x;\n  return logf(y);\n}\n"
    (tmp_path / "f.c").write_text(source)
    weft("build", "f.c")
    operations = report_of(tmp_path, "f")["operations"]
    assert {each["line"] for each in operations if each["class"] == "mul"} == {3, 4}
