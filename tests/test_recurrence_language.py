"""The .sure language, its direct evaluation, and the loops that are generated from a schedule."""

import json
import re
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples/recurrences"
QUICKLY = ("--simulator", "builtin", "--calls", "2")


@pytest.mark.parametrize(
    "name",
    [
        "linear",
        "shifted",
        "slopes",
        "two_dimensional",
        "three_indices",
        "matmul",
        "convolution",
        "triangular_solve",
    ],
)
def test_example_agrees_with_its_equations(weft, name):
    assert "PASS: 2 calls" in weft("sim", EXAMPLES / f"{name}.sure", "-D", "N=7", *QUICKLY).stdout


def test_edit_distance_has_the_known_answer(weft, tmp_path):
    (tmp_path / "tb.c").write_text("""
        void edit_distance(const char a[N], const char b[M], int *distance);
        int main(void) { int d; edit_distance("kitten", "sitting", &d); return d != 3; }""")
    sizes = ("-DN=6", "-DM=7", "--testbench", "tb.c", "--simulator", "icarus")
    assert "PASS" in weft("sim", EXAMPLES / "edit_distance.sure", *sizes).stdout


MEANINGS = """\ufeff/* Saved with a byte-order mark and CRLF. */
param N = 5, LAST = N - 1;
input signed char x[i : 1 <= i <= N], bias;
input float w[N];
output int upper[i, j : 0 <= i <= j < 2], back[N], least[N], mixed[N];
output long wide;
output float mean;
output bool any;

upper[i][j] = product(k : i < k <= j; x[k + 1]);
back[i] = x[i + 1] - sum(j : i < j < N; back[j]);
least[i] = min(k : 1 <= k <= N && i - 1 <= k <= i + 1; abs(x[k]));
mixed[i : i != 2] = x[i + 1] ? (uint8_t)bias / x[i + 1] : (x[i] else 'a') > 1u;
mixed[2] = sum(p : 1 <= p <= N; max(q : p <= q <= N; x[q]));
wide = sum(k : 0 <= k < N; 2000000000 - k);
mean = sum(k : 0 <= k < N; w[k]) / N;
any = bias & 2;
"""
MEANINGS_BENCH = """
#include <assert.h>
#include <string.h>
#define SAME(array, ...) assert(!memcmp(array, (int[]){__VA_ARGS__}, sizeof array))
void meanings(const signed char *, signed char, const float *, int *, int *, int *, int *, long *,
              float *, _Bool *);
int main(void) {
  int upper[4] = {0, 0, 77, 0}, back[5], least[5], mixed[5];
  long wide; float mean; _Bool any;
  meanings((signed char[]){0, -7, 9, 4, 0}, -2, (float[]){1e8f, 1, -1e8f, 2, 8}, upper, back, least,
           mixed, &wide, &mean, &any);
  SAME(upper, 1, -7, 77, 1);
  SAME(back, 7, -16, 5, 4, 0);
  SAME(least, 0, 0, 0, 4, 0);
  SAME(mixed, 1, -36, 31, 63, 1);
  assert(wide == 9999999990 && mean == 2 && any);
}
"""


def test_equations_mean_what_c_does(weft, tmp_path):
    (tmp_path / "meanings.sure").write_text(MEANINGS, newline="\r\n")
    (tmp_path / "tb.c").write_text(MEANINGS_BENCH)
    assert "PASS" in weft("sim", "meanings.sure", "--testbench", "tb.c", *QUICKLY).stdout


def test_loops_follow_a_given_schedule_with_strides(weft):
    options = ("--style", "static", "--schedule", "3i + 5j", "-DN=19")
    assert "PASS" in weft("sim", EXAMPLES / "linear.sure", *options, *QUICKLY).stdout


def test_storage_of_loops_is_folded(weft, tmp_path):
    weft("build", EXAMPLES / "linear.sure", "--style", "static", "-DN=1000")
    report = json.loads((tmp_path / "weft-out/linear.json").read_text())
    assert report["area"]["bram"] <= 16  # unfolded, X would fill some two thousand


def test_system_too_large_to_build_is_still_analysed(weft):
    result = weft("build", EXAMPLES / "matmul.sure", "-DN=1000000", status=1)
    assert "2999998 steps" in result.stdout
    assert "too large to build: 'A'" in result.stderr


HEAD = "param N = 4;\ninput int x[N];\noutput int y[N];\n"
FAULTS = {
    "y[i] = x[i]": "4:11: error: expected ';' after this, but the file ends",
    "y[i] = x[i] +;": "4:14: error: expected a value, not ';'",
    "y[i] = x[i * i];": "4:12: error: this is not affine",
    "y[i] = x[x[i]];": "4:10: error: this is not affine",
    "y[i] = x[2i];": "4:10: error: '2i' is not a number",
    "y[i] = x[i + 1];": "4:8: error: this reads x[4], which is outside",
    "y[i] = x[i, 0];": "4:8: error: 'x' has 1 index, not 2",
    "y[i] = z[i];": "4:8: error: unknown name 'z'",
    "y[i] = 1; y[2] = 0;": "4:11: error: y[2] is also defined on line 4",
    "y[i : i != 1] = 0;": "3:12: error: no equation defines y[1]",
    "y[i] = 0; x[i] = 0;": "4:11: error: 'x' is an input",
    "y[i] = x[i] % 2.0;": "4:13: error: '%' takes integers",
    "y[i] = 1 + x[i - 1] else 0;": "4:21: error: 'else' must follow a lone read",
    "y[i] = sum(k : k < N; 1);": "4:8: error: 'k' has no lower or no upper bound",
    "y[i] = sum(k : 0 <= k < N && k != i; x[k]);": "4:8: error: the range of 'k' has a gap",
    "y[i] = sum(k : 0 <= 2 * k <= i; x[k]);": "4:8: error: the range of 'k' ends at a quotient",
    "param M;": "4:7: error: the parameter 'M' has no value",
    "local int t[M];": "4:13: error: unknown name 'M'",
    "local int t[N - 4];": "4:11: error: 't' has no points",
    "local int t[i : i >= 0];": "4:11: error: the domain of 't' has no end",
    "local long double t;": "4:7: error: 'long double' is not a type",
}


def numbered(pattern, count, separator=""):
    return separator.join(pattern.replace("#", str(number)) for number in range(count))


ROWS = "+".join(f"({numbered(f'm[{row}, #]', 33, '+')})" for row in range(32))
LIMITS = {
    ";" * 100_000: "100000 tokens",
    numbered("param P# = 1;", 32): "32 parameters",
    numbered("local int t#;", 127): "128 variables",
    "y[i] = 0;" * 513: "512 equations",
    f"local int t[{numbered('N', 9, ',')}];": "8 indices",
    "y[i] = " + "(" * 300: "256 nested operations",
    "y[i] = " + "1 + " * 300: "256 nested operations",
    f"y[i : {numbered('i == 3 * #', 65, '||')}] = 0;": "64 convex pieces",
    "param M = 65536 * 65536;": "1073741824 for a parameter",
    "y[i] = (x[65536 * 65536 * i] else 0);": "1073741824 for a number in a subscript",
    f"input int m[32, 33]; y[i] = {ROWS};": "1024 different reads",
}


def test_faults_are_located(weft, tmp_path):
    for text, message in FAULTS.items():
        (tmp_path / "f.sure").write_text(HEAD + text)
        assert message in weft("build", "f.sure", status=1).stderr, text


def test_limits_are_located(weft, tmp_path):
    for text, limit in LIMITS.items():
        (tmp_path / "f.sure").write_text(HEAD + text)
        error = weft("build", "f.sure", status=1).stderr
        assert re.match(rf"f\.sure:4:\d+: error: .* the limit of {limit}", error), limit


def test_a_file_may_have_any_line_ends_and_name(weft, tmp_path):
    (tmp_path / "my é.SURE").write_text(f"// größer\n{HEAD}y[i] = x[i] + 1;\n", newline="\r")
    weft("build", "my é.SURE", "--top", "f")
    page = (tmp_path / "weft-out/f.html").read_text()
    excerpts = page.split('<template id="excerpts">')[1].split("</template>")[0]
    assert "y[i] = x[i] + 1;" in excerpts.split("\n")


def test_bindings_are_checked(weft, tmp_path):
    (tmp_path / "f.sure").write_text(HEAD + "y[i] = x[i];")
    assert "-D gives 'N' the value '4.5'" in weft("build", "f.sure", "-DN=4.5", status=1).stderr
    assert "-D n names no parameter" in weft("build", "f.sure", "-Dn=8").stderr
