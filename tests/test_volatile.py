"""Volatile accesses of arguments, as a monitor on the Verilog's ports sees them."""

import re

import pytest

SOURCE = """
void top(volatile int *out, volatile int a[8], const volatile int b[4], int n) {
  *out = 1;
  *out = 1;
  a[0] = 5;
  a[0] = 6;
  *out = a[0];
  b[1];
  b[1];
  if (n == 100)
    *out = b[2];
  for (int i = 0; i < n; i++) {
    a[7] += b[3];
    if (i & 1)
      *out = i;
    else
      a[i] = i;
  }
  for (int i = 0; i < 2; i++) {
    a[6];
    for (int j = 0; j < n; j++)
      *out = 10 * i + j;
  }
  a[3];
}
"""
TESTBENCH = """
void top(volatile int *out, volatile int a[8], const volatile int b[4], int n);
int main(void) {
  int out, a[8] = {0}, b[4] = {0, 0, 0, 2};
  top(&out, a, b, 3);
}
"""
EXPECTED = """out=1 out=1 a[0]=5 a[0]=6 a[0] out=6 b[1] b[1]
b[3] a[7] a[7]=2 a[0]=0  b[3] a[7] a[7]=4 out=1  b[3] a[7] a[7]=6 a[2]=2
a[6] out=0 out=1 out=2  a[6] out=10 out=11 out=12  a[3]"""

WATCH_PORT = """
  if (dut_a_ce{0} && dut_a_we{0}) $display("@%0t a[%0d]=%0d", $time, dut_a_address{0}, dut_a_d{0});
  else if (dut_a_ce{0}) $display("@%0t a[%0d]", $time, dut_a_address{0});
  if (dut_b_ce{0}) $display("@%0t b[%0d]", $time, dut_b_address{0});
"""
MONITOR = f"""
always @(posedge ap_clk) if (!ap_rst) begin
  if (dut_out_ap_vld) $display("@%0t out=%0d", $time, dut_out);
  {WATCH_PORT.format(0)}{WATCH_PORT.format(1)}
end
endmodule
"""
OPTIONS = [
    "--optimize balanced",
    "--optimize speed",
    "--optimize area",
    "--clock 3",
    "--target textbook",
    "--scheduler path-based",
    "--scheduler alap",
    "--style elastic",
    "--scheduler list --pipeline",
    *(f"--plan-seed {seed}" for seed in range(1, 5)),
]


@pytest.mark.parametrize("options", OPTIONS)
def test_each_access_happens_once_and_in_order(weft, run, lint_verilog, tmp_path, options):
    (tmp_path / "top.c").write_text(SOURCE)
    (tmp_path / "tb.c").write_text(TESTBENCH)
    simulate = ["sim", "top.c", "--testbench", "tb.c", "--simulator", "icarus", "--verify"]
    weft(*simulate, *options.split())
    lint_verilog(tmp_path / "weft-out/top.v")
    testbench = tmp_path / "weft-out/top_sim/testbench.v"
    testbench.write_text(testbench.read_text().replace("endmodule", MONITOR))
    output = run("make", "-sB", "icarus", cwd=testbench.parent).stdout

    cycles = {}
    for time, event in re.findall(r"^@(\d+) (\S+)$", output, re.MULTILINE):
        cycles.setdefault(time, []).append(event)
    remaining = EXPECTED.split()
    for events in cycles.values():
        assert len({event[0] for event in events}) == len(events), "two accesses of one argument"
        assert sorted(events) == sorted(remaining[: len(events)]), output
        remaining = remaining[len(events) :]
    assert not remaining
