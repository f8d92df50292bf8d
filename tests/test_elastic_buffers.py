"""Where an elastic circuit gets its buffers: its pace, its clock, and what the reports say."""

import json
import re
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"
ELASTIC = ["--style", "elastic"]
TRIPS = 200

# The body of a loop, the clock, and the interval that it must keep.
LOOPS = {
    "counter": ("sum += i * (i & 1);", 10, 1),
    "round_a_load": ("sum += a[b[i] & 127] ^ i;", 10, 1),
    "round_a_multiplier": ("unsigned x = a[i]; y[i] = x * x * x * x + x;", 10, 1),
    "deep_pipeline": ("unsigned x = a[i]; y[i] = (x * x >> 3) * (x + i) + (x ^ i);", 6, 1),
    "round_a_routine": ("y[i] = (unsigned)((float)(a[i] & 255) * 1.5f) + a[i];", 10, 1),
    "load_on_the_recurrence": ("sum = a[sum & 127];", 10, 1),
    "two_loads_on_the_recurrence": ("sum = b[a[sum & 127] & 127];", 10, 2),
    "two_ports": ("sum += a[b[i] & 127] + a[b[i] >> 25] + a[b[i] >> 9 & 127];", 10, 2),
    "rare_division": ("if (a[i] == 0x12345 + sum) sum /= b[i] | 1; else sum += i;", 10, 1),
}


def report_of(folder):
    [path] = (folder / "weft-out").glob("*.json")
    return json.loads(path.read_text())


def simulate(weft, *arguments):
    """The total, least and most cycles of the calls."""
    output = weft("sim", *arguments, "--simulator", "builtin").stdout
    [figures] = re.findall(r"^cycles: total (\d+), min (\d+), max (\d+)", output, re.M)
    return [int(figure) for figure in figures]


def write_loop(folder, body):
    (folder / "f.c").write_text(
        f"enum {{ N = {TRIPS} }};\n"
        "unsigned f(const unsigned a[N], const unsigned b[N], unsigned y[N]) {\n"
        f"  unsigned sum = 1;\n  for (unsigned i = 0; i < N; i++) {{\n{body}\n  }}\n"
        "  return sum;\n}\n"
    )


@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_keeps_the_interval_that_is_reported(weft, tmp_path, name):
    body, clock, interval = LOOPS[name]
    write_loop(tmp_path, body)
    _, least, most = simulate(weft, "f.c", *ELASTIC, "--clock", clock, "--calls", 2)
    report = report_of(tmp_path)
    [loop] = report["loops"]
    assert loop["interval"] == interval
    assert (loop["limit"] is None) == (interval == 1)
    assert report["latency"]["min"] <= least
    assert most <= TRIPS * interval + loop["depth"] + 4
    assert report["estimated_period_ns"] <= clock


def test_a_sum_takes_a_cycle_an_iteration_and_few_slots(weft, tmp_path):
    (tmp_path / "f.c").write_text(
        "int f(int a) { int sum = 0; for (int i = 0; i < a; i++) sum += i; return sum; }"
    )
    (tmp_path / "tb.c").write_text("int f(int); int main(void) { f(100); f(300); return 0; }")
    _, least, most = simulate(weft, "f.c", *ELASTIC, "--testbench", "tb.c")
    assert most - least == 200
    assert max(buffer["slots"] for buffer in report_of(tmp_path)["buffers"]) == 2


def test_an_outer_loop_does_not_wait_for_the_inner_one_to_drain(weft, tmp_path):
    (tmp_path / "f.c").write_text(
        "void f(const int a[20][40], int y[20]) {\n"
        "  for (int row = 0; row < 20; row++) {\n    int sum = 0;\n"
        "    for (int i = 0; i < 40; i++) sum += a[row][i] * a[row][i];\n"
        "    y[row] = sum * sum * sum;\n  }\n}\n"
    )
    _, _, most = simulate(weft, "f.c", *ELASTIC, "--calls", 1)
    assert most <= 20 * 42 + 12
    assert report_of(tmp_path)["likely_latency"] == pytest.approx(most, rel=0.06)


@pytest.mark.parametrize("clock", [5, 10])
@pytest.mark.parametrize("graph", ["diffeq", "smooth", "mac"])
def test_calls_keep_within_the_reported_latency(weft, tmp_path, graph, clock):
    _, least, most = simulate(weft, EXAMPLES / f"graphs/{graph}.dot", *ELASTIC, "--clock", clock)
    latency = report_of(tmp_path)["latency"]
    assert latency["min"] <= least <= most <= latency["max"] <= latency["min"] + 2


@pytest.mark.parametrize("kernel", ["outliers", "rescale", "weighted_histogram"])
def test_irregular_kernels_beat_the_static_schedule(weft, kernel):
    source = EXAMPLES / f"irregular/{kernel}.c"
    arguments = [source, "--testbench", source.with_name(f"{kernel}_tb.c")]
    assert simulate(weft, *arguments, *ELASTIC)[0] <= simulate(weft, *arguments)[0] * 2 / 3


def test_the_reports_name_what_limits_a_loop(weft, tmp_path):
    write_loop(tmp_path, "#pragma HLS PIPELINE II=1\n" + LOOPS["two_ports"][0])
    result = weft("build", "f.c", *ELASTIC)
    assert re.search(r"interval 2 at best, depth \d+; limited by the ports of a", result.stdout)
    assert "II=1 is not met: it is limited by the ports of a" in result.stderr
    report = report_of(tmp_path)
    assert report["style"] == "elastic"
    assert report["components"]["load"] == 4
    assert report["components"]["buffer"] == len(report["buffers"])
    assert report["latency"]["max"] is None


def test_comparisons_need_no_scheduler(weft):
    source = EXAMPLES / "kernels/histogram.c"
    assert "no scheduler to compare" in weft("compare", source, *ELASTIC, status=2).stderr
    weft("build", source, *ELASTIC, "-o", "elastic")
    weft("build", source, "-o", "static")
    table = weft("compare", "elastic", "static").stdout
    assert re.search(r"elastic/histogram.json .* 1024\+ +~10\.\d us", table)
