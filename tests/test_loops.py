"""Loop transformations: each file of loops/ is right under many plans, and fast under the best.

Its opening comments may give `options:`, the most `cycles:` of a call, or what the summary must say
of its `loop:`.
"""

import json
import re
from pathlib import Path

import pytest

SOURCES = sorted((Path(__file__).parent / "loops").glob("*.c"))
PLAN_SEEDS = range(1, 4)
each_source = pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)


def read_field(path, name):
    found = re.search(rf"^// {name}: (.*)", path.read_text(), re.M)
    return found[1] if found else ""


@each_source
def test_the_best_plan(sanitized_weft, lint_verilog, tmp_path, path):
    options = read_field(path, "options").split()
    output = sanitized_weft("sim", path, "--simulator", "icarus", "--calls", 4, *options).stdout
    lint_verilog(tmp_path / f"weft-out/{path.stem}.v")
    assert "PASS: 4 calls agree" in output
    if expected := read_field(path, "loop"):
        assert expected + "," in output
    if most := read_field(path, "cycles"):
        assert int(re.search(r"max (\d+)", output)[1]) <= int(most)


@each_source
def test_random_plans(weft, path):
    for seed in PLAN_SEEDS:
        assert "wrote" in weft("build", path, "--verify", "--plan-seed", seed).stdout


@pytest.mark.parametrize(
    ("body", "options", "limit", "remedy"),
    [
        ("x += a[a[i] % 64] ^ a[i / 2];", [], "the ports of a", "its 3 accesses"),
        ("x = x * x * x + a[i];", [], "a recurrence through line 3", "--clock"),
        ("a[a[i] % 64] += x;", [], "a recurrence through line 3", "its own words of a"),
        ("a[i] = a[i] * a[i] ^ x * i * i;", ["--units", "mul=1"], "the mul units", "mul=3"),
    ],
    ids=["ports", "registers", "memory", "units"],
)
def test_the_report_says_what_would_lift_a_limit(weft, tmp_path, body, options, limit, remedy):
    (tmp_path / "top.c").write_text(
        "unsigned top(unsigned a[64], unsigned x) {\n  for (unsigned i = 0; i < 64; i++)\n"
        f"    {body}\n  return x;\n}}\n"
    )
    summary = weft("build", "top.c", "--scheduler", "list", "--pipeline", *options).stdout
    (loop,) = json.loads((tmp_path / "weft-out/top.json").read_text())["loops"]
    assert limit in loop["limit"]
    assert remedy in loop["remedy"]
    assert f"to lift that: {loop['remedy']}" in summary
