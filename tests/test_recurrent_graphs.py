"""Graphs with delays: the iteration bound, the interval, and calls that overlap."""

import json
import random
import subprocess

import pytest

# y = 3 * y[-2] + x: a product and a sum, three steps, over two delays.
TWO_DELAYS = """digraph {
  x [label=input]; k [label=const, value=3]; m [label=mul]; s [label=add]; y [label=output];
  s -> m [delay=2]; k -> m; m -> s; x -> s; s -> y;
}"""

# y = x * x * x + y[-1]: the cycle is one sum, so the units set the interval.
CUBES = """digraph {
  x [label=input]; a [label=mul]; b [label=mul]; s [label=add]; y [label=output];
  x -> a; x -> a; a -> b; x -> b; b -> s; s -> s [delay=1]; s -> y;
}"""

# y = y[-3] + x + x + x + x + x + x: six steps over three delays.
CHAIN = (
    "digraph { x [label=input]; y [label=output]; node [label=add]; "
    + "".join(f"s{n} -> s{n + 1}; x -> s{n + 1}; " for n in range(5))
    + "s5 -> s0 [delay=3]; x -> s0; s5 -> y; }"
)

MODELS = {
    TWO_DELAYS: lambda x, y: 3 * y[-2] + x,
    CUBES: lambda x, y: x**3 + y[-1],
    CHAIN: lambda x, y: y[-3] + 6 * x,
}

# Offers the next input as soon as the last is taken, or after the pause that the vector gives.
TESTBENCH = """module bench;
  reg clock = 0, reset = 1, start = 0;
  reg [31:0] x;
  reg [39:0] vectors [0:%d];
  wire ready, valid; wire [31:0] y;
  integer next = 0, pause = 0, cycle = 0;
  graph dut(.ap_clk(clock), .ap_rst(reset), .ap_start(start), .ap_ready(ready), .x(x), .y(y),
            .y_ap_vld(valid));
  initial $readmemh("vectors.txt", vectors);
  always #1 clock = !clock;
  always @(posedge clock) begin
    cycle <= cycle + 1;
    reset <= 0;
    if (valid && !reset) $display("%%0d %%0d", cycle, y);
    if (cycle == 2000) $finish;
    if (!start || ready) begin
      start <= 0;
      x <= $random;
      if (^vectors[next] !== 1'bx && pause < vectors[next][39:32]) pause = pause + 1;
      else if (^vectors[next] !== 1'bx) begin
        start <= 1; x <= vectors[next][31:0]; next = next + 1; pause = 0;
      end
    end
  end
endmodule"""


def build(weft, folder, text, *options):
    (folder / "graph.dot").write_text(text)
    weft("build", folder / "graph.dot", "-o", folder, "--verify", *options)
    return json.loads((folder / "graph.json").read_text())


def stream(folder, inputs, pauses):
    """The cycle and value of each output."""
    lines = [f"{pause:02x}{value:08x}\n" for pause, value in zip(pauses, inputs, strict=True)]
    (folder / "vectors.txt").write_text("".join(lines))
    (folder / "bench.v").write_text(TESTBENCH % (len(lines) - 1))
    subprocess.run(["iverilog", "-o", "bench", "bench.v", "graph.v"], cwd=folder, check=True)
    done = subprocess.run(["vvp", "bench"], cwd=folder, check=True, capture_output=True, text=True)
    return [tuple(map(int, line.split())) for line in done.stdout.splitlines()]


@pytest.mark.parametrize(
    ("text", "options", "bound", "cycle", "interval"),
    [
        (TWO_DELAYS, [], 1.5, {"m", "s"}, 2),
        (CUBES, [], 1, {"s"}, 2),
        (CUBES, ["--units", "mul=1"], 1, {"s"}, 4),
        (CHAIN, [], 2, {f"s{n}" for n in range(6)}, 2),
        (CHAIN, ["--units", "alu=2"], 2, {f"s{n}" for n in range(6)}, 3),
        (CHAIN, ["--scheduler", "list"], 2, {f"s{n}" for n in range(6)}, 6),
        (CHAIN, ["--scheduler", "list", "--pipeline"], 2, {f"s{n}" for n in range(6)}, 2),
    ],
)
def test_bound_and_interval(weft, tmp_path, text, options, bound, cycle, interval):
    report = build(weft, tmp_path, text, "--target", "textbook", *options)
    assert report["iteration_bound"] == bound
    assert set(report["critical_cycle"]) == cycle
    assert report["interval"] == interval


@pytest.mark.parametrize("text", MODELS)
@pytest.mark.parametrize(
    "options", [[], ["--clock", "5"], ["--units", "mul=1,alu=2"], ["--target", "textbook"]]
)
def test_calls_overlap(weft, tmp_path, text, options):
    interval = build(weft, tmp_path, text, *options)["interval"]
    chance = random.Random(1)
    inputs = [chance.getrandbits(32) for _ in range(60)]
    expected = [0, 0, 0]
    for x in inputs:
        expected.append(MODELS[text](x, expected) % 2**32)
    outputs = stream(tmp_path, inputs, [0] * 20 + [chance.randrange(5) for _ in range(40)])
    assert [value for _, value in outputs] == expected[3:]
    assert outputs[19][0] - outputs[0][0] == 19 * interval
