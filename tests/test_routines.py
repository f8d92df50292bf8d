"""Large floating-point operators as shared units: when they are shared, and that results hold."""

import json

import pytest

# Eight words of `a` an iteration, through two ports, and every shared routine twice or more.
KERNELS = """#include <math.h>
#include <stdio.h>

void rows(const T a[64], T out[8]) {
  for (int i = 0; i < 8; i++) {
    const T *r = a + 8 * i;
    out[i] = (r[0] + r[1] - r[2]) * (r[3] - r[4]) * (r[5] + r[6] * r[7]);
  }
}

void maths(const T a[64], T out[8]) {
  for (int i = 0; i < 4; i++) {
    const T *r = a + 8 * i;
    out[i] = F(sin)(r[0]) / F(cos)(r[1]) + F(exp)(r[2]) / F(exp)(r[3]);
    out[i + 4] = F(sqrt)(r[4]) * F(log)(r[5]) - F(sqrt)(r[6]) * F(log)(r[7]);
  }
}

void powers(const T a[64], T out[8]) { out[0] = F(pow)(F(pow)(a[0], a[1]), a[2]); }

int main(void) {
  static const T odd[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 1e-40, -1.5, 1e30};
  unsigned seed = 1;
  for (int call = 0; call < 6; call++) {
    T a[64], out[8] = {0};
    for (int i = 0; i < 64; i++) {
      seed = seed * 1103515245 + 12345;
      a[i] = call > 3 && i % 8 == i / 8 ? odd[seed >> 29] : (T)(seed >> 12) / 99991;
    }
    TOP(a, out);
  }
}
"""

SUMS = """void sums(const T a[64], const T b[64], T out[2]) {
  T total = 0;
  for (int i = 0; i < 64; i++)
    total += a[i];
  out[0] = total - b[0];
  out[1] = total - b[1] - b[2];
}
"""

FORMATS = {"float": ["-DT=float", "-DF(name)=name##f"], "double": ["-DT=double", "-DF(name)=name"]}


@pytest.fixture
def run_kernel(weft, tmp_path):
    def run_and_report(command, top, real, *options):
        (tmp_path / "kernels.c").write_text(KERNELS)
        weft(command, "kernels.c", "--top", top, f"-DTOP={top}", *FORMATS[real], *options)
        return json.loads((tmp_path / "weft-out" / f"{top}.json").read_text())

    return run_and_report


def test_a_loop_has_only_the_units_that_its_interval_needs(run_kernel):
    report = run_kernel("build", "rows", "double")
    assert [loop["interval"] for loop in report["loops"]] == [4]
    assert (report["units"]["dadd"], report["units"]["dmul"]) == (1, 1)
    sums = [each for each in report["operations"] if each["class"] == "dadd"]
    assert len(sums) == 4
    assert {each["line"] for each in sums} == {7}


@pytest.mark.parametrize("real", FORMATS)
@pytest.mark.parametrize(
    ("top", "names"),
    [("maths", ["add", "mul", "div", "sqrt", "exp", "log", "sincos"]), ("powers", ["pow"])],
)
def test_each_routine_is_exact_on_one_unit(run_kernel, real, top, names):
    options = ["--units", "routine=1", "--simulator", "builtin", "--verify"]
    units = run_kernel("sim", top, real, *options)["units"]
    assert [units[real[0] + name] for name in names] == [1] * len(names)


@pytest.mark.parametrize(
    "options",
    [
        "--clock 4",
        "--clock 200",
        "--optimize area",
        "--optimize speed",
        "--target ecp5",
        "--target ice40",
        "--budget dsp=0",
        "--scheduler asap",
        "--scheduler alap",
        "--scheduler list --pipeline",
        "--scheduler force-directed",
        "--scheduler exact",
    ],
)
def test_units_work_with(run_kernel, options):
    run_kernel("sim", "rows", "float", "--simulator", "builtin", "--verify", *options.split())


@pytest.mark.parametrize(
    "options", ["--units mul=1", "--target textbook", "--scheduler path-based"]
)
def test_routines_are_expanded_where_each_operation_counts(run_kernel, options):
    report = run_kernel("sim", "rows", "float", "--simulator", "builtin", *options.split())
    assert "fmul" not in report["units"]


def test_the_verilog_of_units_is_clean_and_right(run_kernel, lint_verilog, tmp_path):
    run_kernel("sim", "maths", "float", "--units", "routine=1", "--simulator", "icarus")
    lint_verilog(tmp_path / "weft-out" / "maths.v")


def test_an_accumulation_keeps_its_own_adder(weft, tmp_path):
    (tmp_path / "sums.c").write_text(SUMS)
    weft("build", "sums.c", "-DT=double", "--scheduler", "list", "--pipeline")
    report = json.loads((tmp_path / "weft-out" / "sums.json").read_text())
    assert [loop["interval"] for loop in report["loops"]] == [2]
    assert {each["line"] for each in report["operations"] if each["class"] == "dadd"} == {5, 6}


def test_sine_and_cosine_of_one_angle_reduce_it_once(weft, tmp_path):
    (tmp_path / "f.c").write_text(
        "#include <math.h>\nvoid f(const float a[64], const float b[64], float out[64]) {\n"
        "  for (int i = 0; i < 64; i++) out[i] = sinf(a[i]) + cosf(ANGLE[i]);\n}\n"
    )
    blocks = []
    for angle in "ab":
        weft("build", "f.c", f"-DANGLE={angle}", "--scheduler", "list", "--pipeline")
        blocks.append(json.loads((tmp_path / "weft-out" / "f.json").read_text())["area"]["dsp"])
    assert blocks[0] < blocks[1]
