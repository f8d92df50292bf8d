"""`weft synth`, and the files that put a design into a project."""

import json
import re

import pytest

SUMS = """\
short sums(const short a[16], short b[16], short k) {
  short sum = 0;
  for (int i = 0; i < 16; i++) {
    sum += a[i] ^ k;
    b[i] = sum;
  }
  return sum;
}
"""
CHAIN = """\
unsigned char chain(unsigned char a, unsigned char b, unsigned char c) {
  unsigned char first = (a + b) ^ c;
  unsigned char second = (first - a) ^ b;
  unsigned char third = (second + c) ^ a;
  return third - first;
}
"""
REVERSE = """\
void reverse(unsigned short a[100], const unsigned short b[100]) {
  for (int i = 0; i < 50; i++) {
    unsigned short low = a[i], high = a[99 - i];
    a[i] = high + b[i];
    a[99 - i] = low;
  }
}
"""
# Tells the scheduler that wires and adders take next to no time.
HOPEFUL = "logic_share 1\n" + "".join(
    f"{table} 64 lut=64 delay=10\n" for table in ("add", "sub", "add_add")
)


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        (tmp_path / name).write_text(text)
        return name

    return write_file


@pytest.fixture
def ice40_library(write):
    """An HX1K, which has 96 pins in this package, with the capacity and settings given."""

    def library(capacity="", settings=""):
        device = f"device part {capacity} router=hx1k package=tq144"
        return "./" + write("part.lib", f"weft-library 1\nextends ice40\n{device}\n{settings}")

    return library


def read(tmp_path, name):
    return json.loads((tmp_path / "weft-out" / name).read_text())


def test_xc7_is_counted_and_timed_with_block_rams(weft, write, tmp_path):
    result = weft("synth", write("sums.c", SUMS))
    report = read(tmp_path, "sums.json")
    measured = report["measured"]
    cells = read(tmp_path, "sums_synth/cells.json")["modules"]["sums"]["cells"].values()
    luts = sum(bool(re.fullmatch(r"LUT\d|INV", cell["type"])) for cell in cells)
    assert measured["area"]["lut"] == luts > 0
    assert re.search(rf"LUTs +{report['area']['lut']} +{luts} +53200", result.stdout)
    assert 2.454 < measured["logic_ns"] <= 7
    assert measured["period_ns"] == pytest.approx(measured["logic_ns"] / 0.7, abs=0.001)
    assert measured["path"][0]["name"].startswith("a_q")
    assert "mapping sums" in result.stderr


@pytest.mark.parametrize(
    ("target", "block", "least_ns"), [("ice40", "ICESTORM_RAM", 2.1), ("ecp5", "DP16KD", 4.2)]
)
def test_routed_period_is_the_routers(weft, write, tmp_path, target, block, least_ns):
    weft("synth", write("sums.c", SUMS), "--target", target, "--clock", 40)
    measured = read(tmp_path, "sums.json")["measured"]
    routed = read(tmp_path, "sums_synth/timing.json")
    (clock,) = routed["fmax"].values()
    assert measured["period_ns"] == pytest.approx(1000 / clock["achieved"], abs=0.01)
    assert measured["period_ns"] > least_ns
    assert measured["meets_clock"]
    assert routed["utilization"][block]["used"] >= 2
    assert measured["area"]["bram"] == 0


def test_path_through_a_dsp_block_is_joined(weft, write, tmp_path):
    text = (
        "int f(short a, short b, int c) {\n  short sum = a + b;\n  return (sum * b ^ 5) - c;\n}\n"
    )
    weft("synth", write("f.c", text), "--target", "ice40", "--device", "up5k", "--clock", 100)
    measured = read(tmp_path, "f.json")["measured"]
    pieces = [
        sum(segment["delay"] for segment in path["path"])
        for path in read(tmp_path, "f_synth/timing.json")["critical_paths"]
        if "$PACKER_" in path["from"] + path["to"]
    ]
    assert len(pieces) == 2
    assert measured["period_ns"] > sum(pieces)
    assert {2, 3} <= {step["line"] for step in measured["path"]}


def test_more_ports_than_pins_and_same_result_twice(sanitized_weft, write, ice40_library, tmp_path):
    source = write("wide.c", "long wide(long a, long b, long c) { return (a & b) ^ c; }\n")
    reports = []
    for folder in ("weft-out", "a folder; with $signs"):
        sanitized_weft("synth", source, "--target", ice40_library(), "-o", folder)
        reports.append((tmp_path / folder / "wide.json").read_text())
    assert reports[0] == reports[1]
    area = json.loads(reports[0])["measured"]["area"]
    assert 64 <= area["lut"] < 70
    assert area["ff"] < 4
    cells = read(tmp_path, "wide_synth/timing.json")["utilization"]["ICESTORM_LC"]["used"]
    assert cells >= 4 * 64


def test_missed_clock_names_lines_and_can_be_closed(sanitized_weft, write, ice40_library, tmp_path):
    arguments = ["synth", write("chain.c", CHAIN), "--clock", 6]
    arguments += ["--target", ice40_library(settings=HOPEFUL)]
    result = sanitized_weft(*arguments, status=1)
    assert re.search(
        r"chain\.c:\d+:.*the clock of 6 ns is missed.*\(chain\.c:[2-5]\)", result.stderr
    )
    assert "--close-timing" in result.stderr
    missed = read(tmp_path, "chain.json")
    assert missed["measured"]["slack_ns"] < 0

    sanitized_weft(*arguments, "--close-timing")
    closed = read(tmp_path, "chain.json")
    assert closed["clock_ns"] == 6
    assert closed["measured"]["period_ns"] <= 6
    assert closed["measured"]["attempts"] > 1
    assert closed["latency"]["max"] > missed["latency"]["max"]

    clock = closed["measured"]["scheduled_clock_ns"]
    sanitized_weft("build", *arguments[1:], "--clock", clock, "-o", "again")
    assert (tmp_path / "again/chain.v").read_text() == (tmp_path / "weft-out/chain.v").read_text()


def test_closure_gives_up_on_a_clock_that_no_schedule_meets(weft, write, ice40_library, tmp_path):
    source = write("sum.c", "unsigned sum(unsigned a, unsigned b) { return a + b; }\n")
    target = ice40_library(settings=HOPEFUL)
    result = weft("synth", source, "--target", target, "--clock", 3, "--close-timing", status=1)
    assert "cannot be met by rescheduling" in result.stderr
    assert not read(tmp_path, "sum.json")["measured"]["meets_clock"]


def test_design_that_does_not_fit(weft, write, ice40_library, tmp_path):
    target = ice40_library("lut=10", "add 64 delay=10\nsub 64 delay=10\nlut 4\nmux 2\n")
    result = weft("synth", write("chain.c", CHAIN), "--target", target, status=1)
    assert re.search(r"chain does not fit the part: it needs \d+ LUTs of 10", result.stderr)
    assert read(tmp_path, "chain.json")["measured"]["period_ns"] is None


def test_design_that_does_not_fit_with_its_harness(weft, write, ice40_library):
    unused = ", ".join(f"long x{index}" for index in range(21))
    source = write("f.c", f"long f({unused}) {{ return x0; }}\n")
    result = weft("synth", source, "--target", ice40_library(), status=1)
    assert re.search(r"does not fit .* ICESTORM_LC sites of 1280", result.stderr)


def test_ports_without_a_spare_block_are_noted(weft, write, ice40_library):
    result = weft(
        "synth", write("sums.c", SUMS), "--target", ice40_library("bram=1"), "--clock", 40
    )
    assert re.search(r"no block RAM is left for .*port 0 of b", result.stdout)


@pytest.mark.parametrize("words", [["synth"], ["build", "--constraints"]])
def test_library_without_a_family(weft, write, repository, words):
    write("plain.lib", (repository / "techlib/xc7").read_text().replace("family xc7", ""))
    result = weft(*words, write("chain.c", CHAIN), "--target", "./plain.lib", status=2)
    assert "give the library a `family` line" in result.stderr


@pytest.mark.parametrize(
    ("target", "name", "line"),
    [
        ("xc7", "chain.xdc", "create_clock -name ap_clk -period 12.500 [get_ports ap_clk]"),
        ("ecp5", "chain.lpf", 'FREQUENCY PORT "ap_clk" 80.0000 MHZ;'),
        ("ice40", "chain.pcf", "set_frequency ap_clk 80.0000"),
    ],
)
def test_constraints(weft, write, tmp_path, target, name, line):
    weft("build", write("chain.c", CHAIN), "--target", target, "--clock", 12.5, "--constraints")
    assert (tmp_path / "weft-out" / name).read_text().splitlines()[-1] == line


def test_template_connects_every_port(weft, run, write, tmp_path):
    weft("build", write("sums.c", SUMS), "--template")
    write("user.v", 'module user;\n`include "weft-out/sums.veo"\nendmodule\n')
    unconnected = ["-Wno-UNDRIVEN", "-Wno-UNUSED"]
    run("verilator", "--lint-only", "-Wall", *unconnected, "user.v", "weft-out/sums.v")
    assert "wire [15:0] ap_return; // output" in (tmp_path / "weft-out/sums.veo").read_text()


def whole_design(tmp_path, top):
    path = tmp_path / "whole.v"
    files = [tmp_path / "weft-out" / name for name in (f"{top}.v", f"{top}_wrapper.v")]
    path.write_text("".join(file.read_text() for file in files))
    return path


@pytest.mark.parametrize(
    ("target", "block", "is_banked"), [("ecp5", "DP16KD", False), ("ice40", "SB_RAM40_4K", True)]
)
def test_wrapper(weft, run, write, lint_verilog, repository, tmp_path, target, block, is_banked):
    source = write("reverse.c", REVERSE)
    result = weft("build", source, "--target", target, "--optimize", "speed", "--wrapper")
    assert ("`a` is written on two ports" in result.stderr) == is_banked
    design = whole_design(tmp_path, "reverse")
    lint_verilog(design)

    run("iverilog", "-o", "bench", repository / "tests/wrapper_bench.v", design)
    words, expected = list(range(100)), []
    for _ in range(2):
        words = [words[99 - i] + (i << 9 if i < 50 else 0) for i in range(100)]
        expected += words
    assert run("vvp", "-n", "bench").stdout.split() == list(map(str, expected))

    script = f"synth_{target} -top reverse_wrapper -run :map_ffram; select -assert-min 2 t:{block}"
    run("yosys", "-q", "-p", script, design)


def test_wrapper_names_give_way_to_arguments(weft, write, lint_verilog, tmp_path):
    text = "int f(const int a[1], int a_host_q, int a_ram, int delete) {\n"
    text += "  return a[0] + a_host_q + a_ram + delete;\n}\n"
    weft("build", write("f.c", text), "--wrapper")
    lint_verilog(whole_design(tmp_path, "f"))


def test_wrapper_needs_lengths(weft, write, tmp_path):
    source = write("f.c", "int f(const int *a, int i) { return a[i]; }\n")
    assert "cannot size a RAM for `a`" in weft("build", source, "--wrapper", status=1).stderr
    assert not (tmp_path / "weft-out").exists()


def test_bitstream_example(run, make_example, tmp_path):
    result = make_example(
        "bitstream", "--silent", "--no-print-directory", "weft-out/top.bin", "simulate"
    )
    assert result.stdout.splitlines()[-2:] == ["bcefhiknooqrtuwx", "0123456789ABCDEF"]
    run("iceunpack", "weft-out/top.bin", "unpacked.asc")
    assert ".device 5k" in (tmp_path / "unpacked.asc").read_text()


def test_ice40_routes_a_value_added_to_its_own_shift(weft, repository, tmp_path):
    weft("synth", repository / "tests/programs/shared_sign.c", "--target", "ice40", "--clock", 30)
    cells = json.loads((tmp_path / "weft-out/shared_sign_synth/cells.json").read_text())
    for cell in cells["modules"]["shared_sign"]["cells"].values():
        pins = cell["connections"]
        if cell["type"] == "SB_LUT4" and isinstance(pins["I1"][0], int):
            assert pins["I1"] != pins["I2"]
