"""Recursion, the heap and shared functions: when ap_error exists and rises, and what is shared.

That such programs compute the right values is tested by simulating the files in programs/.
"""

import json

import pytest

FIBONACCI = "static int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }\n"
ALLOCATE = "#include <stdlib.h>\n"
BOUNDED = {
    "constant_argument": FIBONACCI + "int top(int x) { return x + f(9); }",
    "tail_call": "unsigned top(unsigned a, unsigned b) { return b ? top(b, a % b) : a; }",
    "halves": """static int best(const int *a, int low, int high) {
          if (low + 1 == high) return a[low];
          int left = best(a, low, (low + high) / 2), right = best(a, (low + high) / 2, high);
          return left > right ? left : right;
        }
        int top(const int a[21]) { return best(a, 0, 21); }""",
    "one_allocation": ALLOCATE
    + """int top(unsigned i, int x) {
          int *p = calloc(20, sizeof *p);
          p[i % 20] = x;
          x = p[i / 2 % 20];
          free(p);
          return x;
        }""",
}
DEEP = "unsigned top(unsigned n) { return n ? top(n - 1) * 3 ^ n : 1; }"
CHAIN = (
    ALLOCATE
    + """typedef struct Link { struct Link *next; unsigned value; } Link;
    unsigned top(unsigned n) {
      Link *head = 0;
      for (unsigned i = 0; i < n; i++) {
        Link *link = malloc(sizeof *link);
        *link = (Link){head, i};
        head = link;
      }
      for (; head; head = head->next) n = n * 3 + head->value;
      return n;
    }"""
)


@pytest.fixture
def simulate(weft, tmp_path):
    def run(source, *options, calls=(), simulator="icarus", status=0):
        (tmp_path / "top.c").write_text(source)
        if calls:
            body = "".join(f"top({argument});" for argument in calls)
            (tmp_path / "main.c").write_text(f"unsigned top(unsigned);int main() {{{body}}}")
            options += ("--testbench", "main.c")
        else:
            options += ("--calls", 10)
        return weft("sim", "top.c", "--simulator", simulator, *options, status=status).stdout

    return run


@pytest.mark.parametrize("name", BOUNDED)
def test_a_proven_bound_needs_no_error_port(simulate, tmp_path, name):
    simulate(BOUNDED[name], "--stack-depth", 1, "--heap-size", 1)
    assert "ap_error" not in (tmp_path / "weft-out/top.v").read_text()


@pytest.mark.parametrize("simulator", ["icarus", "builtin"])
@pytest.mark.parametrize(
    ("source", "option", "size", "most"),
    [
        (DEEP, "--stack-depth", 8, 7),
        (DEEP, "--stack-depth", 11, 10),
        (CHAIN, "--heap-size", 160, 10),
    ],
    ids=["full_stack", "odd_stack", "heap"],
)
def test_running_out_raises_ap_error(simulate, simulator, source, option, size, most):
    calls = [most, 0, most, most + 1]
    output = simulate(source, option, size, calls=calls, simulator=simulator, status=1)
    assert "FAIL: call 4: ap_error is high" in output
    assert "raise --stack-depth or --heap-size" in output


def test_ap_error_holds_and_ap_done_never_comes(weft, run, tmp_path):
    (tmp_path / "top.c").write_text(DEEP)
    weft("build", "top.c", "--stack-depth", 4)
    (tmp_path / "bench.v").write_text(
        """module bench;
          reg clock = 0, reset = 1;
          wire done, error;
          top dut (.ap_clk(clock), .ap_rst(reset), .ap_start(1'b1), .ap_done(done),
                   .ap_error(error), .n(32'd9));
          always #1 clock = !clock;
          always @(posedge clock) if (!reset && done) $display("done");
          always @(error) $display("error %b", error);
          initial begin #4 reset = 0; #400 reset = 1; #4 $finish; end
        endmodule"""
    )
    run("iverilog", "-o", "bench", "bench.v", "weft-out/top.v")
    assert run("vvp", "bench").stdout.splitlines()[:3] == ["error 0", "error 1", "error 0"]


def test_a_large_function_is_shared_where_that_saves_area(simulate, tmp_path):
    rounds = "".join(f"x = (x ^ x >> {1 + i % 13}) + (x << {1 + i % 7}) + n;" for i in range(12))
    source = f"""static unsigned stir(unsigned x, unsigned n) {{
          for (n %= 8; n; n--) {{ {rounds} }}
          return x;
        }}
        unsigned top(unsigned a, unsigned b) {{
          return stir(stir(stir(a, b), a), b >> 3) + stir(b, a >> 3);
        }}"""
    areas = {}
    for goal in ("area", "speed"):
        simulate(source, "--optimize", goal)
        areas[goal] = json.loads((tmp_path / "weft-out/top.json").read_text())["area"]["lut"]
    assert 2.5 * areas["area"] < areas["speed"]


def test_pointers_among_other_data_are_still_read_by_words(weft, repository, tmp_path):
    weft("build", repository / "tests/programs/heap_tree.c")
    assert json.loads((tmp_path / "weft-out/heap_tree.json").read_text())["area"]["lut"] < 5000
