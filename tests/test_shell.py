"""The adapters around the core. Each tests/shell/NAME_bench.py is a cocotb test of NAME.c."""

import json
import os
import re
import sys
from pathlib import Path

import cocotb.config
import pytest
from find_libpython import find_libpython

DESIGNS = Path(__file__).parent / "shell"
NAMES = sorted(path.stem.removesuffix("_bench") for path in DESIGNS.glob("*_bench.py"))
WITH_AXI = [name for name in NAMES if "axi" in (DESIGNS / f"{name}.c").read_text()]


@pytest.fixture
def build(weft, tmp_path):
    def build_design(name, *options):
        weft("build", DESIGNS / f"{name}.c", "-o", ".", *options)
        return tmp_path / f"{name}.v"

    return build_design


@pytest.fixture
def build_text(weft, tmp_path):
    """Builds a function `top` whose body begins with these INTERFACE pragmas."""

    def build_function(signature, pragmas, body, *options, status=0):
        lines = "".join(f"#pragma HLS INTERFACE {pragma}\n" for pragma in pragmas)
        (tmp_path / "top.c").write_text(f"{signature} {{\n{lines}{body}\n}}\n")
        return weft("build", "top.c", "-o", ".", *options, status=status)

    return build_function


def assert_cocotb_passed(result, directory):
    results = (directory / "results.xml").read_text()
    assert "<testcase" in results and "<failure" not in results, result.stdout


@pytest.mark.parametrize("name", NAMES)
def test_bench_passes(name, build, lint_verilog, run, tmp_path):
    lint_verilog(build(name))
    run("iverilog", "-o", "design", f"{name}.v")
    result = run(
        *("vvp", "-M", cocotb.config.libs_dir, "-m", "libcocotbvpi_icarus", "design"),
        env={
            "LIBPYTHON_LOC": find_libpython(),
            "VIRTUAL_ENV": sys.prefix,
            "PYTHONPATH": str(DESIGNS),
            "TOPLEVEL": name,
            "MODULE": f"{name}_bench",
            "RANDOM_SEED": "1",
        },
    )
    assert_cocotb_passed(result, tmp_path)


def test_example_passes(make_example, tmp_path):
    variables = {"PATH": f"{sys.prefix}/bin:{os.environ['PATH']}", "RANDOM_SEED": "1"}
    assert_cocotb_passed(make_example("axi_accelerator", env=variables), tmp_path / "weft-out")


@pytest.mark.parametrize("name", WITH_AXI)
def test_no_input_reaches_an_axi_output_within_a_cycle(name, build, run):
    outputs = "o:*_axi_* o:*_T* o:interrupt %u %u"

    script = (
        f"hierarchy -top {name}; proc; flatten; opt_clean; select -assert-min 3 {outputs}; "
        f"select -assert-min 1 {outputs} %ci* i:* %i; "
        f"select -assert-none {outputs} %ci*:-$dff i:* %i"
    )
    run("yosys", "-q", "-p", script, build(name))


@pytest.mark.parametrize("compiler", [["gcc", "-std=c11", "-pedantic"], ["g++", "-xc++"]])
def test_driver_reaches_the_registers(compiler, build, run):
    build("registers")
    run(*compiler, "-Wall", "-Wextra", "-Werror", "-O2", "-I.", DESIGNS / "driver_test.c")
    run("./a.out")


def test_shell_meets_the_clock_in_about_the_estimated_area(weft, repository, tmp_path):
    weft("synth", repository / "examples/axi_accelerator/scale.c", "--clock", "10", "-o", ".")
    report = json.loads((tmp_path / "scale.json").read_text())
    for resource in ("lut", "ff"):
        assert report["area"][resource] == pytest.approx(report["measured"]["area"][resource], 0.3)


def test_array_in_a_register_map_is_a_block_ram(build_text, run):
    build_text("void top(short a[10], int b)", ["s_axilite port=a"], "a[b]++;")
    script = "synth_xilinx -flatten -top top -run :map_ffram; select -assert-count 1 t:RAMB*"
    run("yosys", "-p", script, "top.v")


def test_arguments_give_way_to_the_shells_names(build_text, lint_verilog, run, tmp_path):
    names = ["interrupt", "ap_rst_n", "m_axi_gmem_WLAST", "top_core", "a_TDATA", "core_ap_start"]
    build_text(
        f"void top({', '.join(f'int {name}' for name in names)}, int a, int b, int B, int b_vld,"
        " int *c, int c_vld, int *ap_done)",
        ["axis port=a", "m_axi port=ap_done"]
        + [f"s_axilite port={name}" for name in ("return", "b", "B", "b_vld", "c", "c_vld")],
        f"ap_done[a] = *c = {' + '.join(names)} + b + B + b_vld + c_vld;",
    )
    lint_verilog(tmp_path / "top.v")
    assert "wire [31:0] interrupt_r," in (tmp_path / "top.v").read_text()
    run("gcc", "-Wall", "-Werror", "-fsyntax-only", "xtop.h")


def test_names_beyond_ascii_give_legal_verilog_and_drivers(build_text, lint_verilog, run, tmp_path):
    build_text(
        "int größe(int été, int *数, short Été[4], int a$b)",
        [f"s_axilite port={name} bundle=bús" for name in ("return", "été", "Été", "a$b")]
        + ["m_axi port=数 bundle=mémoire"],
        "static int zähler[600]; return zähler[été & 511] += 数[été] + Été[a$b & 3];",
    )
    [design], headers = tmp_path.glob("*.v"), sorted(tmp_path.glob("*.h"))
    lint_verilog(design)
    assert len(headers) == 2
    assert all(re.sub("//.*", "", path.read_text()).isascii() for path in (design, *headers))
    run("gcc", "-std=c99", "-pedantic", "-Wall", "-Werror", "-fsyntax-only", headers[0])


def test_scalar_named_as_a_pin_is_not_timed_as_a_ram(build_text):
    summaries = [
        build_text(f"int top(int {name}, int b)", [], f"return {name} + b;").stdout
        for name in ("a", "a_q0")
    ]
    assert summaries[0] == summaries[1]


def test_function_without_outputs_keeps_its_core(build_text, lint_verilog, tmp_path):
    build_text("void top(void)", ["ap_ctrl_none port=return"], "")
    lint_verilog(tmp_path / "top.v")
    assert "wire ap_done;" in (tmp_path / "top.v").read_text()


def test_master_keeps_pipelined_calls_apart(build_text):
    result = build_text(
        "int top(int *a, int b)", ["m_axi port=a"], "#pragma HLS PIPELINE\nreturn a[b];"
    )
    assert "calls do not overlap, because 'a' is behind an AXI master" in result.stderr


def test_packet_has_side_channels(build_text, lint_verilog, tmp_path):
    build_text(
        "#include <weft/stream.h>\n"
        "typedef struct { char last, data[3], keep; short user; char dest; } Word;\n"
        "typedef WEFT_STREAM(Word) Words;\nvoid top(Words *in, Words *out)",
        ["axis port=in", "axis port=out"],
        "weft_write(out, weft_read(in));",
    )
    lint_verilog(tmp_path / "top.v")
    ports = re.findall(r"output \w+ +(?:\[(\d+):0\] )?out_T(\w+)", (tmp_path / "top.v").read_text())
    assert {name: int(top or 0) + 1 for top, name in ports} == {
        "DATA": 24, "KEEP": 3, "USER": 16, "LAST": 1, "DEST": 8, "VALID": 1
    }  # fmt: skip


@pytest.mark.parametrize("control", ["ap_ctrl_hs", "ap_ctrl_none", "s_axilite"])
def test_wrapper_and_template_have_the_outer_ports(control, build_text, run, tmp_path):
    build_text(
        "void top(int a[8], const int b[8], int c[8], int *sum)",
        [
            f"{control} port=return",
            "axis port=sum",
            "ap_memory port=b storage_type=ram_1p latency=3",
            "s_axilite port=c",
        ],
        "for (int i = 0; i < 8; i++) a[i] += b[i] + c[i];\n*sum = a[0];",
        *("--wrapper", "--template", "--constraints"),
    )
    run("verilator", "--lint-only", "-Wall", "-Wno-DECLFILENAME", "top_wrapper.v", "top.v")
    for name in ("top_wrapper.v", "top.veo"):
        assert ".sum_TREADY(sum_TREADY)" in (tmp_path / name).read_text()


@pytest.mark.parametrize(
    ("signature", "pragmas", "message"),
    [
        (
            "typedef struct { int x[3]; } T; void top(T *a, int b)",
            ["m_axi port=a"],
            "top.c:2:.* an element of 'a' has 12 bytes",
        ),
        (
            "void top(int a[4], int b)",
            ["s_axilite port=a offset=0x20", "s_axilite port=b offset=0x24"],
            "top.c:3:.* 'b' cannot lie at offset 0x24",
        ),
        (
            "typedef struct { long x[16]; } T; void top(T a[1], int b)",
            ["axis port=a"],
            "top.c:2:.* leaves none for TLAST",
        ),
        ("void top(int a[1 << 28], int b)", ["s_axilite port=a"], "top.c:2:.* too many elements"),
    ],
)
def test_refusal(signature, pragmas, message, build_text):
    assert re.search(
        message, build_text(signature, pragmas, "a[0] = (__typeof__(*a)){0};", status=1).stderr
    )
