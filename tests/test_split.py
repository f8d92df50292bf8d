"""C as concurrent tasks: each file of split/ is simulated, and must do what its comments say.

They are those of pragmas/, and `// cycles: N` bounds a call.
"""

import json
import re
from pathlib import Path

import pytest
from test_pragmas import fields, simulate_as_commented

DIRECTORY = Path(__file__).parent / "split"
SOURCES = sorted(DIRECTORY.glob("*.c"))
EXAMPLE = Path(__file__).parent.parent / "examples/image_pipeline/mask.c"
STREAMS = """#include <weft/stream.h>
unsigned top(unsigned n) {{
  WEFT_STREAM(unsigned) a = {{0}}, b = {{0}};
{}
  unsigned sum = 0;
  {}
  return sum;
}}
"""
CROSSED = """for (unsigned i = 0; i < n; i++) weft_write(&a, i);
  for (unsigned i = 0; i < n; i++) weft_write(&b, weft_read(&a));
  for (unsigned i = 0; i < n; i++) weft_write(&a, i);
  for (unsigned i = 0; i < n; i++) sum += weft_read(&b) * weft_read(&a);"""
LATE = """for (unsigned i = 0; i < n; i++) { weft_write(&a, i); if (i + 1 == n) weft_write(&b, i); }
  for (unsigned i = 0; i < n; i++) sum += (i ? 0 : weft_read(&b)) + weft_read(&a);"""


def longest_call(result):
    return int(re.search(r"cycles: .* max (\d+)", result.stdout)[1])


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_tasks_and_links(weft, tmp_path, path):
    result = simulate_as_commented(weft, tmp_path, path)
    for most in fields(path.read_text(), "cycles"):
        assert longest_call(result) <= int(most)


@pytest.mark.parametrize("flags", [[], ["-DUNASKED"]])
def test_an_image_pipeline_runs_at_the_rate_of_its_slowest_stage(weft, tmp_path, flags):
    result = weft("sim", EXAMPLE, "--simulator", "builtin", "--calls", 2, *flags)
    slowest = int(re.search(r"task +blur: (\d+) cycles a call, the bottleneck", result.stdout)[1])
    assert slowest < 1.05 * 64 * 48
    assert longest_call(result) <= slowest + 8
    assert json.loads((tmp_path / "weft-out/mask.json").read_text())["area"]["bram"] == 0


def test_a_4k_image_needs_only_line_buffers(weft):
    summary = weft("build", EXAMPLE, "-DWIDTH=3840", "-DHEIGHT=2160").stdout
    assert "scaled: 2 x 8 bits in registers (read through a window)" in summary


def test_too_many_nests_stay_one_design(weft, tmp_path):
    loops = "  for (int i = 0; i < n; i++) a[i] += n;\n" * 65
    (tmp_path / "top.c").write_text(f"void top(int *a, int n) {{\n#pragma HLS DATAFLOW\n{loops}}}")
    assert "the limit of 64 loop nests" in weft("build", "top.c", "--unroll", 1).stderr


def test_a_buffer_is_sound_verilog(weft, tmp_path, lint_verilog):
    weft("sim", DIRECTORY / "tiles.c", "--simulator", "icarus", "--calls", 2, "--verify")
    lint_verilog(tmp_path / "weft-out/top.v")


def test_too_small_a_depth_is_reported_as_a_deadlock(weft):
    result = weft("sim", DIRECTORY / "bypass.c", "-DDEPTH=4", "--simulator", "builtin", status=1)
    assert re.search(r"scale .* waits for sharpen to read 'scaled_2'", result.stdout)


def test_one_unit_is_not_shared_by_tasks(weft, tmp_path):
    (tmp_path / "top.c").write_text(
        "void top(const int a[64], int b[64], int k) {\n#pragma HLS DATAFLOW\n int t[64];\n"
        " for (int i = 0; i < 64; i++) t[i] = a[i] * k;\n"
        " for (int i = 0; i < 64; i++) b[i] = t[i] * t[i];\n}\n"
    )
    assert "there are no tasks" in weft("build", "top.c", "--units", "mul=1").stderr


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (CROSSED, "the stream 'a' links no two tasks, and no bound is known"),
        (LATE, "no depth is known at which the stream 'a' cannot deadlock"),
        ("weft_write(&a, 1); a.weft_head = n; sum = weft_read(&a);", "reaches into the stream 'a'"),
    ],
    ids=["ring", "queue", "member"],
)
def test_refusals(weft, tmp_path, body, complaint):
    (tmp_path / "top.c").write_text(STREAMS.format("", body))
    assert complaint in weft("build", "top.c", status=1).stderr


@pytest.mark.parametrize(("count", "status"), [(8, 0), (9, 1)])
def test_an_overfilled_ring_never_ends_its_call(weft, tmp_path, count, status):
    pragmas = "\n".join(f"#pragma HLS STREAM variable={name} depth=8" for name in "ab")
    (tmp_path / "top.c").write_text(STREAMS.format(pragmas, CROSSED))
    (tmp_path / "tb.c").write_text(f"unsigned top(unsigned);\nint main(void) {{ top({count}); }}\n")
    flags = ["--testbench", "tb.c", "--simulator", "icarus", "--max-cycles", 500]
    result = weft("sim", "top.c", *flags, status=status)
    assert ("PASS" in result.stdout) == (not status)
