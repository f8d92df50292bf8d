"""Distributions and profiles: the expected latency, and the designs that they lead to."""

import json
import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent / "likely"


@pytest.fixture
def build(weft, tmp_path):
    """build(source, *options) gives the report of the function f, and what weft warned of."""

    def build_text(source, *options):
        (tmp_path / "f.c").write_text(source)
        warnings = weft("build", "f.c", "--top", "f", *options).stderr
        return json.loads((tmp_path / "weft-out/f.json").read_text()), warnings

    return build_text


@pytest.fixture
def simulate(weft, tmp_path):
    """simulate(stem, top, *options) gives the report and the mean cycles of a call."""

    def simulate_top(stem, top, *options):
        files = [HERE / f"{stem}.c", "--testbench", HERE / f"{stem}_tb.c"]
        output = weft("sim", *files, "--top", top, f"-DTOP={top}", "--simulator=builtin", *options)
        total, calls = re.findall(r"cycles: total (\d+), .* calls (\d+)", output.stdout)[0]
        return json.loads((tmp_path / f"weft-out/{top}.json").read_text()), int(total) / int(calls)

    return simulate_top


@pytest.mark.parametrize(
    "case",
    [
        "unrolled -DGEOMETRIC",
        "nest -DUNIFORM",
        "unrolled_nest -DTABLE",
        "two_tests -DTABLE --scheduler=path-based",
        "continued -DGEOMETRIC -DCHOOSES",
        "guarded -DUNIFORM -DCHOOSES",
        "cases -DTABLE -DCHOOSES",
        "early_exit",
        "endless",
        "recursion -DGEOMETRIC",
        "tail_recursion -DUNIFORM",
        "tree -DTABLE",
        "two_trees",
        "shared_calls -DUNIFORM",
    ],
)
def test_the_expected_latency_is_the_simulated_mean(simulate, case):
    report, mean = simulate("shapes", *case.split())
    assert report["latency"]["expected"] == pytest.approx(mean, rel=0.03)


def test_a_profile_overrides_the_pragmas(simulate):
    report, mean = simulate(
        "shapes", "early_exit", "-DFINDING=0.9", "--profile", HERE / "shapes_tb.c"
    )
    assert report["latency"]["expected"] == pytest.approx(mean, rel=0.01)


def test_a_profile_takes_a_rare_arm_out_of_the_pipeline(simulate):
    report, mean = simulate("steering", "rare_loop", "-DBLIND", "--profile", HERE / "steering_tb.c")
    assert report["latency"]["expected"] == pytest.approx(mean, rel=0.01)
    assert mean < 330  # for 256 iterations


@pytest.mark.parametrize(("top", "gain"), [("rare_division", 3), ("likely_division", 1.8)])
def test_likely_paths_get_faster(simulate, top, gain):
    assert simulate("steering", top)[1] * gain < simulate("steering", top, "-DBLIND")[1]


def test_results_do_not_depend_on_the_distribution(simulate):
    report, mean = simulate("steering", "rare_arms", "-DUNLIKELY", "--verify")
    assert 1 in [loop["interval"] for loop in report["loops"][1:]]
    assert mean > 3 * report["latency"]["expected"]


@pytest.mark.parametrize(("top", "saving"), [("short_loop", 2), ("cold_loop", 4)])
def test_no_area_is_spent_on_what_is_unlikely(build, top, saving):
    source = f'#define {top} f\n#include "{HERE}/steering.c"\n'
    assert build(source)[0]["area"]["dsp"] * saving <= build(source, "-DBLIND")[0]["area"]["dsp"]


LOOP = """int f(const int a[64], int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
#pragma HLS UNROLL factor=1
#pragma HLS DISTRIBUTION %s
    sum += a[sum & 63];
  }
  return sum;
}
"""


def expected(build, source):
    return build(source)[0]["latency"]["expected"]


def test_a_partly_unrolled_loop_rounds_each_count_up(build):
    unrolled = LOOP.replace("factor=1", "factor=4")
    assert expected(build, unrolled % "trips=list(1:0.5, 7:0.5)") == pytest.approx(
        (expected(build, unrolled % "trips=4") + expected(build, unrolled % "trips=8")) / 2
    )


@pytest.mark.parametrize(
    "source",
    [
        "int f(const int a[64], int n) { while (n > 0) n -= a[n & 63]; return n; }",
        """int f(const int a[64], int n) {
             if (__builtin_expect(n > 9, 1)) while (n > 0) n -= a[n & 63];
             return n; }""",
        """static int g(int n) { return n < 2 ? n : 3 * g(n - 1) ^ g(n - 2); }
           int f(int n) { return __builtin_expect(n > 9, 0) ? 0 : g(n); }""",
    ],
)
def test_no_latency_is_expected_of_an_unknown_count(build, source):
    assert expected(build, source) is None


def test_what_a_profile_never_reaches_needs_no_count(build):
    source = """static int g(int n) { return n < 2 ? n : 3 * g(n - 1) ^ g(n - 2); }
        int f(int n) { return n > 9 ? g(n) + g(n / 2) : n; }
        int main(void) { return f(0); }"""
    latency = build(source, "--profile", "f.c")[0]["latency"]
    assert (latency["expected"], latency["max"]) == (latency["min"], None)


def test_concurrent_tasks_take_the_time_of_the_slowest(build):
    source = """void f(const int a[64], int b[64]) {
#pragma HLS DATAFLOW
  int between[64];
  for (int i = 0; i < 64; i++) {
    int x = a[i];
    do {
#pragma HLS DISTRIBUTION trips=%s
#pragma HLS PIPELINE II=1
      x = x - 7 ^ i;
    } while (x > 0);
    between[i] = x;
  }
  for (int i = 0; i < 64; i++)
    b[i] = 3 * between[i];
}"""
    assert expected(build, source % "uniform(1, 19)") - expected(build, source % "5") == 64 * 5


def test_a_table_may_be_saved_by_a_spreadsheet(build, tmp_path):
    (tmp_path / "my counts.csv").write_bytes(
        b'\xef\xbb\xbfCount;Share\r\n\r\n"9";25%\r\n1;0.75 # most\r\n;\r\n'
    )
    assert expected(build, LOOP % 'TRIPS = Table("my counts.csv")') == expected(
        build, LOOP % "trips=3"
    )


@pytest.mark.parametrize(
    ("law", "table", "message"),
    [
        ("table(t)", "1 0.5\n2 0,5\n", "t:2: error: each entry must be a count and its prob"),
        ("table(t)", "1 0.5\n-2 0.5\n", "t:2: error: '-2' is no count"),
        ("table(t)", "1 0.5\n2 0.4\n", "f.c:5: error: the probabilities in t add up to 0.9,"),
        ("table(t)", "1 0\n" * 100001, "t:100001: error: this table has more than 100000"),
        ("table(u)", "", "f.c:5: error: cannot read the table u"),
        ("geometric(1)", "", "f.c:5: error: with a chance of 1 to continue"),
        ("uniform(9, 2)", "", "f.c:5: error: the least count, 9, is above the most, 2"),
        ("poisson(3)", "", "f.c:5: error: unknown distribution 'poisson'"),
    ],
    ids=range(8),
)
def test_a_faulty_distribution_is_located(weft, tmp_path, law, table, message):
    (tmp_path / "t").write_text(table)
    (tmp_path / "f.c").write_text(LOOP % f"trips={law}")
    assert message in weft("build", "f.c", status=1).stderr


def test_a_misplaced_pragma_is_ignored_with_the_reason(build):
    report, warnings = build("""static int g(int m, int n) {
#pragma HLS DISTRIBUTION depth=uniform
  return m == 0 ? n + 1 : n == 0 ? g(m - 1, 1) : g(m - 1, g(m, n - 1));
}
int f(int m, int n) {
#pragma HLS DISTRIBUTION trips=4
#pragma HLS DISTRIBUTION depth=4
#pragma HLS DISTRIBUTION
#pragma HLS DISTRIBUTION branch=0.5
  n++;
#pragma HLS DISTRIBUTION branch=list(0.5, 0.25, 0.25)
  switch (m) { case 7: return 1; }
  return g(m, n);
}
""")
    reasons = ["calls varies", "outside any loop", "does not call itself", "needs one of"]
    reasons += ["no `if` or `switch` follows", "3 probabilities for 1 case"]
    for reason, pragma in zip(reasons, report["pragmas"], strict=True):
        assert reason in pragma["note"]
        assert reason in warnings
        assert not pragma["met"]


def test_the_depfile_has_the_profiles_testbench(weft, repository, tmp_path):
    kernels = repository / "examples/kernels"
    weft("build", kernels / "gcd.c", "--profile", kernels / "gcd_tb.c", "--depfile")
    assert "gcd_tb.c" in (tmp_path / "weft-out/gcd.d").read_text()


def test_banks_go_to_the_loop_that_runs(build):
    source = """int f(const short a[64], int n, int m) {
      static short from[256], to[256];
      if (__builtin_expect_with_probability(m, 1, 0.0000001))
        for (int j = 0; j < 4096; j++)
          for (int i = 0; i < 256; i++)
            from[i] += a[j & 63];
      for (int i = 0; i < 256; i++)
        to[i] = from[i] + n;
      return to[n & 255];
    }"""
    assert build(source, "--optimize", "speed")[0]["latency"]["expected"] < 256 / 8


def test_a_loop_that_refills_a_buffer_is_not_flattened(build):
    source = """int f(const char source[512], int place) {
      static char buffer[512];
      int sum = 0;
      while (sum < 900) {
        if (place % 512 == 0)
          for (int i = 0; i < 512; i++)
            buffer[i] = source[i];
        sum += buffer[place++ % 512u];
      }
      return sum;
    }"""
    assert len(build(source, "--scheduler", "list", "--pipeline")[0]["loops"]) == 2
