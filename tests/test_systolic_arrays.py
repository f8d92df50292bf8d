"""The hardware of arrays of cells. Each file of arrays/ lists the `arrays:` to fold it onto."""

import json
import re
from pathlib import Path

import pytest
from test_loops import read_field

ARRAYS = Path(__file__).parent / "arrays"
SYSTOLIC = ["--style", "systolic"]
FOLDS = [
    pytest.param(path, size, id=f"{path.stem}-{size}")
    for path in sorted(ARRAYS.glob("*.c"))
    for size in read_field(path, "arrays").split()
]


def build(weft, tmp_path, name, *options):
    weft("build", ARRAYS / f"{name}.c", *SYSTOLIC, *options)
    return json.loads((tmp_path / f"weft-out/{name}.json").read_text())


def cube(side):
    return [f"-D{name}={side}" for name in "NMK"]


@pytest.mark.parametrize(("path", "size"), FOLDS)
def test_folded_arrays_agree_with_the_source(weft, path, size):
    output = weft("sim", path, *SYSTOLIC, "--array", size, "--simulator", "builtin", "--calls", 3)
    assert "PASS: 3 calls agree" in output.stdout
    assert re.search(r"task +cells", output.stdout)


def test_values_may_travel_both_ways_if_nothing_is_folded(weft):
    hexagonal = [ARRAYS / "product.c", *SYSTOLIC, *cube(3), "--projection", "1,1,1"]
    output = weft(
        "sim", *hexagonal, "--array", "5x5", "--simulator", "builtin", "--calls", 3
    ).stdout
    assert "PASS: 3 calls agree" in output
    assert "travel both ways" in weft("build", *hexagonal, "--array", "2x2", status=1).stderr


def test_an_array_in_verilog(sanitized_weft, lint_verilog, tmp_path):
    options = ["--array", "2x3", "--simulator", "icarus", "--calls", 2]
    output = sanitized_weft("sim", ARRAYS / "corners.c", *SYSTOLIC, *options).stdout
    assert "PASS: 2 calls agree" in output
    lint_verilog(tmp_path / "weft-out/corners.v")


def test_a_large_product_keeps_its_multipliers_busy(weft, tmp_path):
    report = build(weft, tmp_path, "product", *cube(64), "--array", "8x8")
    computing = next(task for task in report["tasks"] if task["name"] == "cells")
    assert report["units"]["mul"] == 64
    assert 64**3 / (64 * computing["latency"]["max"]) >= 0.8
    assert report["latency"]["max"] <= 7000


def test_the_points_of_a_slanted_domain_are_counted(weft, tmp_path):
    (tmp_path / "wedge.sure").write_text("""input int a; output int r;
        local int X[i, j : 0 <= i < 9 && -1 <= j && 3 * j <= 2 * i + 4];
        X[i, -1] = a; X[i, j : j >= 0] = X[i, j - 1] + (X[i - 1, j] else 1); r = X[8, 6];""")
    for projection in ("0,1", "1,0"):
        weft("build", "wedge.sure", "--array", "2", "--projection", projection)
        array = json.loads((tmp_path / "weft-out/wedge.json").read_text())["systolic"]["array"]
        assert array["points"] == sum(3 * j <= 2 * i + 4 for i in range(9) for j in range(9))


def test_the_clock_does_not_grow_with_the_array(weft, tmp_path):
    small, large = (
        build(weft, tmp_path, "product", *cube(16), "--array", size)["estimated_period_ns"]
        for size in ("4x4", "16x16")
    )
    assert large <= 1.1 * small


def test_samples_stream_through_a_line(weft, tmp_path):
    assert build(weft, tmp_path, "long_filter", "--array", "5x1")["latency"]["max"] < 2 * 150


def test_equations_that_read_alike_share_a_multiplier(weft, tmp_path):
    assert build(weft, tmp_path, "dividing_solve", "--array", "3x1")["area"]["dsp"] == 3


def test_the_size_follows_the_goal_and_the_budget(weft, tmp_path):
    def multipliers(*options):
        return build(weft, tmp_path, "product", *cube(12), *options)["units"]["mul"]

    assert multipliers("--optimize", "area") == 4
    assert multipliers("--budget", "dsp=9") == 9
