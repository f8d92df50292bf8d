"""The valid/ready parts of elastic circuits. A file of parts/ names the `parts:` that it needs."""

import json
import re
from pathlib import Path

import pytest
from test_loops import read_field

PARTS = Path(__file__).parent / "parts"
ELASTIC = ["--style", "elastic"]


def instances(verilog):
    return re.findall(r"^  \w+?_elastic_(\w+) ", verilog.read_text(), re.M)


@pytest.mark.parametrize("path", sorted(PARTS.glob("*.c")), ids=lambda path: path.stem)
def test_the_templates_do_what_was_read_from_them(weft, run, lint_verilog, tmp_path, path):
    options = [*ELASTIC, "--calls", 6, *read_field(path, "options").split()]
    outputs = [weft("sim", path, *options, "--simulator", s).stdout for s in ("builtin", "icarus")]
    assert all("PASS: 6 calls agree" in output for output in outputs)
    verilog = tmp_path / f"weft-out/{path.stem}.v"
    assert set(read_field(path, "parts").split()) <= set(instances(verilog))
    if "#pragma HLS INTERFACE" not in path.read_text():  # each simulator has stalls of its own
        builtin, icarus = (re.findall(r"^cycles: .*", output, re.M) for output in outputs)
        assert builtin == icarus != []
    lint_verilog(verilog)
    script = f"hierarchy -top {path.stem}; proc; flatten; check -assert"
    run("yosys", "-q", "-f", "verilog", "-p", script, verilog)


def test_operators_that_fire_together_have_no_handshakes(weft, tmp_path):
    (tmp_path / "f.c").write_text(
        "char f(char a, char b) { char c = a + b; return (c ^ (c >> 1)) + (c & a) - (b | c); }\n"
    )
    weft("build", "f.c", *ELASTIC)
    assert instances(tmp_path / "weft-out/f.v") == ["call"]


def test_the_estimate_and_a_stalling_multiplier_in_yosys(weft, tmp_path):
    (tmp_path / "f.c").write_text(
        "void f(const short a[8], int y[8]) { for (int i = 0; i < 8; i++) y[i] = a[i] * a[i]; }\n"
    )
    weft("synth", "f.c", *ELASTIC, "--clock", 4, status=None)  # the clock may be missed narrowly
    assert "unit" in instances(tmp_path / "weft-out/f.v")
    report = json.loads((tmp_path / "weft-out/f.json").read_text())
    estimated, measured = report["area"], report["measured"]["area"]
    assert measured["dsp"] == estimated["dsp"] == 1
    assert measured["lut"] == pytest.approx(estimated["lut"], rel=0.25)
    assert measured["ff"] < estimated["ff"] + 16, "the DSP block lacks the multiplier's registers"


def test_too_large_a_circuit_is_refused(weft, tmp_path):
    """Each value is steered past every way out that comes before its use."""
    count = 330
    loads = "".join(f"int v{n} = a[{n}];\n" for n in range(count))
    ways = "".join(f"while (s & 1) s >>= 1; if (s == v{n}) return s; s++;\n" for n in range(count))
    (tmp_path / "f.c").write_text(
        f"int f(volatile int a[{count}], int s) {{\n{loads}{ways}return 0; }}"
    )
    assert "more than 100000 components" in weft("build", "f.c", *ELASTIC, status=1).stderr
