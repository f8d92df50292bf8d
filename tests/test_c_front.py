"""The C front end: what it refuses, the ports that it gives, and how it takes its files.

The first line of each file in errors/ is `// error: [LINE:[COLUMN:]] TEXT`. That what it takes is
compiled correctly is tested by simulating the files in programs/.
"""

import json
import re
from pathlib import Path

import pytest

ERRORS = sorted((Path(__file__).parent / "errors").glob("*.c"))
TARGETS = ["xc7", "textbook"]
PORT = re.compile(
    r"^\s*(input|output)\s+(?:wire|reg)?\s*(?:signed)?\s*(?:\[(\d+):0\])?\s*(\w+)", re.M
)


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return write_file


@pytest.fixture
def ports(weft, write, tmp_path):
    """The direction and width of each port of the function `top`."""

    def build(source, *options):
        weft("build", write("top.c", source), *options)
        verilog = (tmp_path / "weft-out/top.v").read_text()
        header = re.search(r"^module top\b.*?\);", verilog, re.M | re.S)[0]
        return {name: (way, int(top or 0) + 1) for way, top, name in PORT.findall(header)}

    return build


@pytest.fixture
def simulate(weft):
    return lambda *arguments: weft("sim", *arguments, "--simulator", "icarus").stdout


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("path", ERRORS, ids=lambda path: path.stem)
def test_refusal(sanitized_weft, tmp_path, path, target):
    place, text = re.match(r"// error: ((?:\d+:)*) ?(.*)", path.read_text()).groups()
    errors = sanitized_weft("build", path, "--target", target, status=1).stderr
    assert (f"{path}:{place} error: {text}" if place else text) in errors
    assert not list(tmp_path.glob("weft-out/*"))


@pytest.mark.parametrize("target", TARGETS)
def test_pointers_follow_their_use(ports, target):
    found = ports(
        """static void put(short *to, int value) { *to = value; }
        void top(int *in, short *out, char *both, int *unused, const long *indexed, int cleared[]) {
          put(out, *in);
          *both = 1;
          *both += indexed[1];
          cleared[0] = 0;
        }""",
        "--target",
        target,
    )
    assert found["in"] == found["unused"] == ("input", 32)
    assert found["out"] == ("output", 16)
    assert (found["both_i"], found["both_o"]) == (("input", 8), ("output", 8))
    assert found["indexed_address0"] == found["cleared_address0"] == ("output", 32)
    assert "indexed_we0" not in found


@pytest.mark.parametrize(
    ("body", "port"),
    [
        ("return sum(s->first, i);", "s"),
        ("s->inner[i % 2].rest[i % 3] = 1; return 0;", "s_o"),
        ("return s[i].first[1];", "s_address0"),
        ("return sum(s[1].first, i);", "s_address0"),
        ("return sum((const int *)s, i);", "s_address0"),
    ],
)
def test_indexing_a_member_leaves_a_pointer_to_one_struct(ports, body, port):
    assert port in ports(
        """struct S { int first[4]; struct { short rest[3]; } inner[2]; };
        static int sum(const int *p, int n) { int t = 0; while (n--) t += *p++; return t; }
        int top(struct S *s, int i) {"""
        + body
        + "}"
    )


def test_ports_follow_the_declaration(ports):
    found = ports(
        """typedef unsigned _BitInt(9) Row[5];
        _BitInt(130) top(_BitInt(65) a, __int128 b, _Bool c, const Row d[7]) {
          return a + b + c + d[6][4];
        }"""
    )
    names = ["ap_return", "a", "b", "c", "d_q0", "d_address0"]
    assert [found[name][1] for name in names] == [130, 65, 128, 1, 9, 6]


def test_synthesis_macro_and_flags(ports, write):
    header = write("include dir/width.h", "typedef _BitInt(WIDTH) Word;")
    source = '#include "width.h"\n#ifdef __SYNTHESIS__\nWord top(Word x) { return x; }\n#endif\n'
    assert ports(source, "-I", header.parent, "-DWIDTH=11")["x"] == ("input", 11)


def test_main_is_the_top_only_when_alone(weft, write, tmp_path):
    weft("build", write("a.c", "int top(int x) { return x; } int main(void) { return 0; }"))
    weft("build", write("b.c", "int f(int x) { return x; } int main(void) { return f(0); }"))
    assert sorted(path.name for path in tmp_path.glob("weft-out/*.v")) == ["main.v", "top.v"]


def test_unknown_top_lists_the_functions(weft, write):
    result = weft("build", write("a.c", "int f(int x) { return x; }"), "--top", "g", status=1)
    assert "no external function named 'g'" in result.stderr
    assert "one of: f" in result.stderr


def test_several_files(simulate, write):
    helper = write(
        "helper.c",
        """static unsigned twist(unsigned x) { return x ^ 5; }
        const unsigned char table[4] = {7, 1, 8, 2};
        unsigned helper(unsigned x) { return twist(x); }""",
    )
    top = write(
        "top.c",
        """extern const unsigned char table[];
        unsigned helper(unsigned);
        static unsigned twist(unsigned x) { return x + 3; }
        unsigned top(unsigned x) { return helper(twist(x)) + table[x & 3]; }""",
    )
    assert "PASS" in simulate(helper, top)


def test_two_definitions(weft, write):
    files = [write(name, "int top(int x) { return x; }") for name in ("a.c", "b.c")]
    assert "b.c:1: error: 'top' is already defined in" in weft("build", *files, status=1).stderr


def test_file_as_people_save_it(weft, write, tmp_path):
    source = "int top(const int größe[4]) { // Σ\n#pragma HLS INTERFACE ap_memory port=größe\n"
    source += "  return größe[1] + größe[2];\n}\n"
    designs = set()
    for text in (source, "\ufeff" + source.replace("\n", "\r\n"), source.replace("\n", "\r")):
        assert weft("build", write("my filés/Top Level.C", text)).stderr == ""
        designs.add((tmp_path / "weft-out/top.v").read_text())
    assert len(designs) == 1


def test_result_that_nothing_uses_may_be_missing(simulate, write):
    source = """static int bump(unsigned *x) { ++*x; }
    unsigned top(unsigned x) { bump(&x); return x; }"""
    assert "PASS" in simulate(write("top.c", source))


@pytest.mark.parametrize("target", TARGETS)
def test_exit_ends_the_call(simulate, write, target):
    source = """#include <stdlib.h>
    static void stop(int status) { exit(status); }
    int top(unsigned char x, int a[2]) {
      a[0] = 1;
      if (x & 1)
        stop(x);
      a[0] = 2;
      return -1;
    }"""
    assert "PASS" in simulate(write("top.c", source), "--target", target)


def without_places(verilog):
    return re.sub(r"//.*", "", verilog)


@pytest.mark.parametrize("target", TARGETS)
def test_printing_and_assertions_cost_nothing(weft, write, tmp_path, target):
    source = """#include <assert.h>
    #include <stdio.h>
    void top(const int a[8], const int b[8], unsigned n, int *sum) {
      char name[8] = "sum";
      int total = 0;
      SOFT(assert(n < 8 && (*sum || b[0]));)
      for (unsigned i = 0; i < n; i++) {
        total += a[i];
        SOFT(printf("%s %d %f\\n", name, b[i] * b[i + 1], total / 3.0);)
        SOFT(if (b[i] > total) fprintf(stderr, "large\\n");)
      }
      SOFT(for (unsigned i = 0; i < n; i++) putchar(a[i] / b[i]);)
      *sum = total;
    }"""
    if target == "textbook":  # which removes no loop, even an empty one
        source = re.sub(r".*putchar.*", "", source)
    designs = []
    for macro in ("-DSOFT(...)=", "-DSOFT(...)=__VA_ARGS__"):
        weft("build", write("top.c", source), macro, "--target", target)
        designs.append(without_places((tmp_path / "weft-out/top.v").read_text()))
    assert designs[0] == designs[1]


def test_own_volatile_variables_cost_nothing(weft, write, tmp_path):
    source = """static QUALIFIER int calls;
    struct pair { int x, y; };
    int top(const int a[8]) {
      QUALIFIER int sum = 0, copy[2] = {0};
      QUALIFIER struct pair pair = {a[0], 1};
      const int *QUALIFIER from = a;
      for (QUALIFIER int i = 0; i < 8; i++)
        sum += from[i];
      copy[1] = sum;
      return copy[1] + pair.x + calls++;
    }"""
    designs = []
    for macro in ("-DQUALIFIER=", "-DQUALIFIER=volatile"):
        weft("build", write("top.c", source), macro)
        designs.append(json.loads((tmp_path / "weft-out/top.json").read_text()))
    assert designs[0]["area"] == designs[1]["area"]
    assert designs[0]["latency"] == designs[1]["latency"]


def test_textbook_keeps_each_operator(weft, write, tmp_path):
    source = "int top(int a, int b) { return a * b + a * b + a * 2 - b; }"
    weft("build", write("top.c", source), "--target", "textbook")
    operations = json.loads((tmp_path / "weft-out/top.json").read_text())["operations"]
    assert sorted(operation["class"] for operation in operations) == ["alu"] * 3 + ["mul"] * 3


def test_a_program_without_inputs_is_built_and_not_run(weft, write, tmp_path):
    source = """static unsigned state[4] = {1, 2, 3, 4};
        int main(void) {
          state[0] = 5, state[1] = 6, state[2] = 7, state[3] = 8;
          for (int round = 0; round < 12; round++)
            for (int i = 0; i < 4; i++) state[i] = state[i] * 5 ^ state[(i + 1) % 4] >> 3;
          return state[0] == 9;
        }"""
    weft("build", write("whole.c", source), "--top", "main")
    assert json.loads((tmp_path / "weft-out/main.json").read_text())["latency"]["min"] >= 6


def chain(first, link, count):
    return first + "".join(link.format(index, index + 1) for index in range(count))


PAST_LIMITS = {
    "too deeply nested or too large for clang": "int top(int a) { return " + "~" * 10**6 + "a; }",
    "limit of 20000 members": chain(
        "union u0 { int a; };", "union u{1} {{ union u{0} a, b; }};", 40
    )
    + "int top(union u40 *p) { return *(int *)p; }",
    "or of 256 levels": chain("struct s0 { int a; };", "struct s{1} {{ struct s{0} a; }};", 256)
    + "int top(struct s256 *p) { return *(int *)p; }",
    "limit of 16 MiB": chain("struct s0 { int a; };", "struct s{1} {{ struct s{0} a, b; }};", 40)
    + "int top(int i) { static struct s40 all; return ((int *)&all)[i]++; }",
    "limit of 64 dimensions": f"int top(int i, int a{'[1]' * 66}) {{ return a{'[i]' * 66}; }}",
    "limit of 1073741824 elements": "int top(int a[1 << 15][1 << 16]) { return a[0][0]; }",
    "limit of 1024 bits": "typedef int Lanes __attribute__((vector_size(1 << 20)));"
    "int top(int a) { static Lanes all; all *= all + a; return all[a]; }",
}


@pytest.mark.parametrize("message", PAST_LIMITS)
def test_limits(weft, write, message):
    errors = weft("build", write("top.c", PAST_LIMITS[message]), status=1).stderr
    assert re.match(rf".*top\.c:[\d:]* error: .*{message}", errors)


def test_results_left_in_a_global_get_a_warning(weft, write):
    source = "static int last;\nvoid top(int x) {\n  last = x;\n}"
    errors = weft("build", write("top.c", source)).stderr
    assert "top.c:3:8: warning: 'top' has no outputs, and 'last' cannot be seen" in errors


def test_a_static_that_the_testbench_sets_fails_the_run(weft, write):
    write("top.c", "static int gain = 1;\nint top(int x) { return x * gain; }")
    write("bench.c", '#include "top.c"\nint main(void) { gain = 3; return top(5) != 15; }')
    result = weft("sim", "top.c", "--testbench", "bench.c", "--simulator", "builtin", status=1)
    assert "a global variable that the testbench sets" in result.stdout


def test_a_hoisted_load_keeps_the_line_of_its_statement(weft, write, tmp_path):
    source = """void top(int a[64], const int c[4], int k) {
      for (int i = 0; i < 64; i++)
        a[i] ^= c[k];
    }"""
    weft("build", write("top.c", source))
    operations = json.loads((tmp_path / "weft-out/top.json").read_text())["operations"]
    assert [each["line"] for each in operations if each["unit"] == "c_port0"] == [3]
