"""Affine C under --style systolic. A file of nests/ names its `hardware:` and its `pipes:`."""

import re
from pathlib import Path

import pytest
from test_loops import read_field

SOURCES = sorted((Path(__file__).parent / "nests").glob("*.c"))
SYSTOLIC = ["--style", "systolic"]


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_a_nest_agrees_with_native_code(weft, path):
    options = [*SYSTOLIC, *read_field(path, "options").split()]
    output = weft("sim", path, *options, "--simulator", "builtin", "--calls", 3).stdout
    assert "PASS: 3 calls agree" in output
    assert bool(re.search(r"task +cells", output)) == (read_field(path, "hardware") == "array")


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_broadcasts_become_pipelines(sanitized_weft, path):
    output = sanitized_weft("graph", path, *SYSTOLIC).stdout
    assert set(re.findall(r"\w+_pipe\b", output)) == set(read_field(path, "pipes").split())


REFUSALS = {
    "for (int i = 0; i < 8; i++) a[b[i] & 7] = i;": "index of 'a' depends on the contents of 'b'",
    "for (int i = 0; i < 3; i++) a[i * i] = i;": "index of 'a' is not an affine function",
    "for (int i = 0; i < n; i++) a[i] = i;": "depends on the argument 'n'",
    "for (int i = 1; i < 8; i *= 2) a[i] = i;": "does not change by a constant step",
    "for (int i = 0; i < 8; i++) { if (b[i]) break; a[i] = i; }": "the contents of 'b'",
    "for (int i = 0; i < 8; i++) a[i + 1] = i;": "this store goes outside 'a'",
    "static int s; for (int i = 0; i < 8; i++) a[i] = s++;": "keeps its value from call to call",
    "a[b[a[0] & 7] & 7]++;" * 70: "more than 200 loads and stores",
    "for (int i = 0; i < 1 << 25; i++) a[0] ^= a[1] * i;": "does not end within 16777216",
    "for (int i = 0; i < 5; i++) " * 9 + "a[i] *= a[i + 1];": "nested more than 8 deep",
}


@pytest.mark.parametrize("code", REFUSALS, ids=REFUSALS.values())
def test_other_code_is_refused_at_its_line(weft, tmp_path, code):
    source = tmp_path / "top.c"
    source.write_text(f"void top(int a[8], const int b[8], int n) {{\n{code}\n}}\n")
    message = weft("build", source, *SYSTOLIC, status=1).stderr
    assert re.search(rf"top\.c:2:[\d:]* error: .*{REFUSALS[code]}", message)
