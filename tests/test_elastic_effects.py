"""Loads, stores and channels of elastic circuits.

A file of order/ may give the `most cycles:` that a call takes, which shows that iterations overlap.
"""

import re
from pathlib import Path

import pytest
from test_loops import read_field

TESTS = Path(__file__).parent
ELASTIC = ["--style", "elastic"]


def each(*patterns):
    paths = sorted(path for pattern in patterns for path in TESTS.glob(pattern))
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


@each("order/*.c")
def test_accesses_keep_the_order_that_matters(weft, path):
    options = read_field(path, "options").split()
    output = weft("sim", path, *ELASTIC, "--simulator", "builtin", "--calls", 12, *options).stdout
    assert "PASS: 12 calls agree" in output
    if most := read_field(path, "most cycles"):
        assert int(re.findall(r"^cycles: .* max (\d+)", output, re.M)[0]) <= int(most)


@each("order/swaps.c", "order/slow_port.c")
def test_queues_and_arbiters_in_verilog(sanitized_weft, lint_verilog, tmp_path, path):
    output = sanitized_weft("sim", path, *ELASTIC, "--simulator", "icarus", "--calls", 3).stdout
    assert "PASS: 3 calls agree" in output
    lint_verilog(tmp_path / f"weft-out/{path.stem}.v")


@each("channels/*.c")
def test_channels_under_stalls(weft, path):
    assert "wrote" in weft("build", path, *ELASTIC, "--verify").stdout
