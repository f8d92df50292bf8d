"""`--style elastic`: the circuit that control flow becomes, and what the style refuses."""

import re
from collections import Counter
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent
EXAMPLES = TESTS.parent / "examples"
ELASTIC = ("--style", "elastic")
SIMULATED = (*ELASTIC, "--simulator", "builtin")

# One for each shape of control flow.
PROGRAMS = [
    "irreducible_loops",
    "recursive_top",
    "statics",
    "switch_cases",
    "two_ways_out_of_a_loop",
]

PASSING = """
int f(int a, int n, int m[8]) {
  int early = a * a, sum = 0;
  for (int i = 0; i < n; i++)
    sum += m[i & 7];
  return early + sum;
}"""

RARE_ARM = """
float f(const float x[200]) {
  float level = 1;
  for (int i = 0; i < 200; i++)
    if (x[i] > 0)
      level = level * 0.5f + x[i];
  return level;
}"""

# The loop's result is mostly unused, and the next call changes what ends it.
UNUSED_LOOP = """
int f(unsigned char n, int a) {
  unsigned char x = a;
  do
    x = x * 5 + 1;
  while (x != n);
  return a & 3 ? a : x;
}"""


def circuit(weft, *arguments):
    """The kind and the widest output of each component."""
    text = weft("build", *arguments, *ELASTIC, "--dump-after", "circuit").stdout
    lines = re.findall(r"^c\d+ \^\d+ (\w+).*?->([^;\n]*)", text, re.MULTILINE)
    return [(kind, max(map(int, re.findall(r":(\d+)", ends)), default=0)) for kind, ends in lines]


def cycles(weft, tmp_path, source, main):
    (tmp_path / "tb.c").write_text(main)
    output = weft("sim", source, "--testbench", "tb.c", *SIMULATED).stdout
    found = re.search(r"cycles: total (\d+)", output)
    assert found
    return int(found[1])


def test_a_sum_takes_a_cycle_an_iteration(weft, tmp_path):
    main = "int sum_below(int); int main(void) { return sum_below(%d) < 0; }"
    short, long = (cycles(weft, tmp_path, EXAMPLES / "sum_below.c", main % n) for n in (10, 510))
    assert long - short == 500


def test_an_arm_that_is_not_taken_costs_no_time(weft, tmp_path):
    (tmp_path / "f.c").write_text(RARE_ARM)
    main = "float f(const float *); float x[200] = {[9] = 1}; int main(void) { f(x); }"
    assert cycles(weft, tmp_path, "f.c", main) < 230


def test_a_value_goes_past_a_loop_that_does_not_use_it(weft, tmp_path):
    (tmp_path / "f.c").write_text(PASSING)
    components = Counter(circuit(weft, "f.c"))
    assert components["steer", 32] == 1  # of the sum
    assert not any(kind == "control_merge" for kind, _ in components)


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(weft, name):
    assert "PASS" in weft("sim", TESTS / f"programs/{name}.c", "--verify", *SIMULATED).stdout


def test_a_call_outlasts_its_loops(weft, tmp_path):
    (tmp_path / "f.c").write_text(UNUSED_LOOP)
    assert "PASS" in weft("sim", "f.c", "--verify", *SIMULATED).stdout


def test_a_graph_keeps_its_delays(weft):
    assert "PASS" in weft("sim", EXAMPLES / "graphs/mac.dot", "--verify", *SIMULATED).stdout


def test_styles_are_compared(weft):
    table = weft("compare", EXAMPLES / "kernels/gcd.c", "--by", "style").stdout
    assert re.findall(r"^\W*(static|elastic)\b", table, re.MULTILINE) == ["static", "elastic"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("build kernels/fir.c --scheduler list", 2, "--scheduler does not apply"),
        ("build kernels/fir.c --latency 9", 2, "--latency does not apply"),
        ("build kernels/fir.c --target textbook", 2, "counts control steps"),
        ("build kernels/diffeq.c --units mul=1", 1, "shares no units"),
        ("build cd_to_dat/cd_to_dat.dot cd_to_dat/stages.c", 1, "made of tasks"),
        ("graph kernels/fir.c --kind fsm", 2, "--kind steer --optimized"),
    ],
)
def test_refusal(weft, tmp_path, arguments, status, message):
    result = weft(*arguments.split(), *ELASTIC, "-o", tmp_path, cwd=EXAMPLES, status=status)
    assert message in result.stderr
