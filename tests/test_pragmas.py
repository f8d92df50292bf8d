"""Pragmas: each file of pragmas/ is simulated, and must report what its comments say.

A pragma's line ends in `// met: NOTE` or `// unmet: NOTE`, with a part of its note. Opening
comments may give `options:`, and parts of the `summary:`.
"""

import json
import re
from pathlib import Path

import pytest

DIRECTORY = Path(__file__).parent / "pragmas"
SOURCES = sorted(DIRECTORY.glob("*.c"))
LOOP = "int top(const int a[64]) {{\n int s = 0;\n{}\n for (int i = 0; i < 64; i++) {{\n{}\n s += a[i];\n }}\n return s;\n}}\n"  # noqa: E501


def fields(text, name):
    return re.findall(rf"^// {name}: (.*)", text, re.M)


def read_report(tmp_path):
    return json.loads((tmp_path / "weft-out/top.json").read_text())


def simulate_as_commented(weft, tmp_path, path):
    text = path.read_text()
    options = " ".join(fields(text, "options")).split()
    result = weft("sim", path, "--top", "top", "--simulator", "builtin", "--calls", 4, *options)
    assert re.search(r"PASS: \d+ calls agree", result.stdout)
    for expected in fields(text, "summary"):
        assert expected in result.stdout
    wanted = {
        number: found
        for number, line in enumerate(text.splitlines(), 1)
        if (found := re.search(r"// (met|unmet):? ?(.*)", line))
    }
    pragmas = read_report(tmp_path)["pragmas"]
    assert [pragma["line"] for pragma in pragmas] == list(wanted)
    for pragma in pragmas:
        verdict, note = wanted[pragma["line"]].groups()
        assert note in (pragma["note"] or ""), pragma
        assert pragma["met"] == (verdict == "met"), pragma
        assert pragma["met"] != (f"{path}:{pragma['line']}: warning" in result.stderr), pragma
    return result


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_outcomes_and_effects(weft, tmp_path, path):
    simulate_as_commented(weft, tmp_path, path)


@pytest.mark.parametrize(
    ("before", "inside"),
    [
        ("", "#pragma HLS UNROLL factor=4"),
        ("", "#  pragma hls Unroll FACTOR = 4 // why"),
        ("", "#pragma HLS UNROLL /* why */ skip_exit_check \\\n factor= \\\n 4"),
        ("", "#pragma HLS UNROLL off=false, factor=0x4u;"),
        ("#define N 8", "#pragma HLS UNROLL factor=N/2"),
        ("enum { W = 2 };", "#pragma HLS UNROLL factor = (W * 2)"),
        ("const int k = 5;", "#pragma HLS UNROLL factor=k - 1 skip_exit_check"),
        ("const int k = 8;", "const int k = 4;\n#pragma HLS UNROLL factor=k"),
        ("", "#pragma HLS UNROLL factor=sizeof(a[0])"),
        ("#define factor 4\n#define UNROLL 1", "#pragma HLS UNROLL factor=factor"),
        ("#define TWICE(x) (2 * (x))", "#pragma HLS UNROLL factor=TWICE(2)"),
        ("#define HOW factor=4", "#pragma HLS UNROLL HOW"),
        ("#define N 4", "#pragma HLS UNROLL factor=N\n#undef N\n#define N 8"),
        ("", '_Pragma("HLS UNROLL factor=4")'),
        ("#define SAY(x) _Pragma(#x)\n#define BY(n) SAY(HLS UNROLL factor=n)", "BY(4)"),
        ("", "#if 0\n#pragma HLS UNROLL\n#else\n#pragma HLS UNROLL factor=4\n#endif"),
        ("\0", "#pragma HLS UNROLL factor=4"),
        ("#pragma unroll 4", ""),
        ("#define N 2\n#pragma unroll(N * 2)", ""),
        ("#pragma GCC unroll 4", ""),
        ("#pragma clang loop vectorize(disable) unroll_count(4)", ""),
    ],
)
def test_spellings(weft, tmp_path, before, inside):
    (tmp_path / "top.c").write_text(LOOP.format(before, inside))
    assert weft("build", "top.c").stderr == ""
    report = read_report(tmp_path)
    assert [loop["trip_count"] for loop in report["loops"]] == [16]
    assert [pragma["met"] for pragma in report["pragmas"]] == [True]


@pytest.mark.parametrize(
    ("pragma", "trips"),
    [
        ("unroll", []),
        ("clang loop unroll(full)", []),
        ("nounroll", [64]),
        ("GCC unroll 0", [64]),
        ("clang loop unroll(disable)", [64]),
    ],
)
def test_compilers_pragmas(weft, tmp_path, pragma, trips):
    (tmp_path / "top.c").write_text(LOOP.format(f"#pragma {pragma}", ""))
    weft("build", "top.c")
    assert [loop["trip_count"] for loop in read_report(tmp_path)["loops"]] == trips


def test_files_as_people_save_them(weft, tmp_path):
    """With a header that two files include, a byte-order mark, CRLF and a space in the path."""
    files = {
        "sum.h": LOOP.format("", "#pragma HLS UNROLL \\\n factor=4").replace(
            "int top", "static int sum"
        ),
        "top.c": '#include "sum.h"\nint other(const int *);\n'
        "int top(const int a[64], const int b[64]) { return sum(a) + other(b); }\n",
        "other.c": '#include "sum.h"\nint other(const int *b) {\n'
        "#pragma HLS INLINE\nreturn sum(b); }\n",
    }
    (tmp_path / "my files").mkdir()
    for name, text in files.items():
        (tmp_path / "my files" / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert weft("build", "./my files/top.c", "my files/other.c", "--top", "top").stderr == ""
    report = read_report(tmp_path)
    assert [loop["trip_count"] for loop in report["loops"]] == [16, 16]
    assert [(Path(each["file"]).name, each["line"], each["met"]) for each in report["pragmas"]] == [
        ("sum.h", 5, True),
        ("other.c", 3, True),
    ]


def write_ports(tmp_path, pragmas):
    lines = "".join(f"#pragma HLS INTERFACE {pragma}\n" for pragma in pragmas)
    (tmp_path / "top.c").write_text(
        f"int top(int x, int *out, int *both, int a[8], int *p) {{\n{lines}"
        "  *out = a[x & 7];\n  return *both += p[x & 3];\n}\n"
    )


def test_default_protocols_change_nothing(weft, tmp_path):
    defaults = ["ap_none port=x", "mode=ap_vld port=out", "ap_ovld port=both", "ap_memory port=a"]
    modules = []
    for pragmas in ([], [*defaults, "ap_ctrl_hs port=return"]):
        write_ports(tmp_path, pragmas)
        assert weft("build", "top.c").stderr == ""
        modules.append(re.sub(r"//.*", "", (tmp_path / "weft-out/top.v").read_text()))
    assert modules[0] == modules[1]


@pytest.mark.parametrize(
    ("pragmas", "message"),
    [
        (["ap_vld port=ot"], "did you mean 'out'?"),
        (["ap_vld"], "needs port="),
        (["port=x"], "needs mode="),
        (["m_axis port=a"], "did you mean 'm_axi'?"),
        (["m_axi port=a bundel=b"], "did you mean 'bundle'?"),
        (["m_axi port=a max_read_burst_length=512"], "from 1 to 256"),
        (["m_axi port=a offset=64"], "slave, direct or off"),
        (["m_axi port=x"], "'x' is passed by value"),
        (["ap_vld port=p"], "'p' is an array"),
        (["ap_ctrl_none port=x"], "say port=return"),
        (["axis port=return"], "port=return cannot be axis"),
        (["ap_fifo port=both"], "both read and written"),
        (["s_axilite port=p"], "length of 'p' is unknown"),
        (["s_axilite port=x offset=0x12"], "multiple of 4"),
        (["ap_hs port=x", "ap_ack port=x"], "conflicts with the ap_hs that line 2"),
        (["axis port=x", "s_axilite port=x"], "conflicts with the axis"),
        (["m_axi port=p offset=off", "s_axilite port=p"], "no address to keep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_ports_are_never_guessed(weft, tmp_path, pragmas, message):
    write_ports(tmp_path, pragmas)
    errors = weft("build", "top.c", status=1).stderr
    assert errors.startswith(f"top.c:{len(pragmas) + 1}: error: ")
    assert message in errors
