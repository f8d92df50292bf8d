"""Streams, arrays in order and AXI masters in the core, under the built-in simulator's stalls.

A file of channels/ may say what its `summary:` holds, and how many `requests:` its graph makes.
"""

import re
from pathlib import Path

import pytest
from test_loops import read_field

SOURCES = sorted((Path(__file__).parent / "channels").glob("*.c"))
each_source = pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
STREAMS = "#include <weft/stream.h>\ntypedef WEFT_STREAM(int) S;\n"
IN_ORDER = "#pragma HLS INTERFACE ap_fifo port=a\n"


@each_source
def test_the_best_plan(sanitized_weft, lint_verilog, tmp_path, path):
    options = ["--simulator", "builtin", "--calls", 30, "--dump-after", "bursts"]
    output = sanitized_weft("sim", path, *options).stdout
    lint_verilog(tmp_path / f"weft-out/{path.stem}.v")
    assert "PASS: 30 calls agree" in output
    assert read_field(path, "summary") in output
    if count := read_field(path, "requests"):
        assert len(re.findall(r"store @a_requests", output)) == int(count)


@each_source
def test_other_plans_and_schedulers(weft, path):
    for options in ("--plan-seed 1", "--plan-seed 2", "--scheduler path-based", "--scheduler list"):
        assert "wrote" in weft("build", path, "--verify", *options.split()).stdout


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("void top(S *s) {\n weft_write(s, weft_read(s)); }", "both as an input and as an output"),
        ("int top(S *s) {\n return weft_full(s) + weft_read(s); }", "both as an input"),
        ("int top(S *s) {\n return s->weft_tail; }", "reaches into the stream 's'"),
        ("void top(int a[8]) {\n weft_write((S *)a, 1); }", "lies within the argument"),
        ("int top(int x) { S s = {0};\n weft_write(&s, x); return s.weft_tail; }", "reaches into"),
        ("\nint top(S s) { return 1; }", "a copy of a stream"),
        ("\nint top(S s[2]) { return 1; }", "an array of streams"),
    ],
)
def test_misused_streams(weft, tmp_path, source, message):
    (tmp_path / "top.c").write_text(STREAMS + source)
    errors = weft("build", "top.c", status=1).stderr
    assert errors.startswith("top.c:4:")
    assert message in errors


@pytest.mark.parametrize(
    "body",
    [
        "for (int i = 0; i < 8; i++) x += a[7 - i];",
        "for (int i = 1; i < 8; i++) x += a[i];",
        "for (int i = 0; i < 8; i += 2) x += a[i];",
        "for (int i = 0; i < 8; i++) if (x >> i & 1) x += a[i];",
        "for (int i = 0; i < 7; i++) x += a[i] * a[i + 1];",
        "for (int j = 0; j < x; j++) for (int i = 0; i < 8; i++) x ^= a[i];",
        "for (int i = 0; i < 4; i++) for (int j = 0; j < 2; j++) x += a[j * 4 + i];",
        "for (int i = 0; i < 4 && x % 3; i++) x += a[i]; x += a[4];",
        "for (int i = 0, n = 0; i < 8; i++) { a[n] = i; n += x >> i & 1; }",
        "a[1] = x; a[0] = x;",
        "static int n; a[n++ % 8] = x;",
        "for (int i = 0; i < 8; i++) a[i] += x;",
    ],
)
def test_an_array_out_of_order_is_refused(weft, tmp_path, body):
    (tmp_path / "top.c").write_text(f"int top(int a[8], int x) {{\n{IN_ORDER}{body}\nreturn x; }}")
    errors = weft("build", "top.c", status=1).stderr
    assert errors.startswith("top.c:3:")
    assert "queue" in errors


def test_an_endless_loop_is_pipelined(weft, tmp_path):
    source = "void top(S *a, S *b) { for (;;) weft_write(b, weft_read(a) / 3); }"
    (tmp_path / "top.c").write_text(STREAMS + source)
    assert "interval 1," in weft("build", "top.c").stdout
