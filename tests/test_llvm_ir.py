"""LLVM IR as input: the ports that it gives, what it refuses, and that it simulates."""

import re
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent / "programs"
ICARUS = ("--simulator", "icarus")
PORT = re.compile(r"^\s*(?:in|out)put\s+\w+\s+(?:signed\s*)?(?:\[(\d+):0\])?\s*(\w+)", re.M)
UNOPTIMISED = "-O1 -Xclang -disable-llvm-passes -g"

WRITTEN_BY_HAND = """; Adds to one element, and counts.
define zeroext i9 @top(i3 signext %small, ptr dereferenceable(24) %table, ptr %0, ptr %any) {
  %index = zext i3 %small to i64
  %half = lshr i64 %index, 1
  %place = getelementptr i16, ptr %table, i64 %half
  %word = load i16, ptr %place
  %far = getelementptr i32, ptr %any, i64 %index
  %wide = load i32, ptr %far
  store i32 %wide, ptr %0
  %result = trunc i16 %word to i9
  ret i9 %result
}
"""
DEBUG_VERSION = '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}\n'
USED_TOO_SOON = "define i8 @f() {\n  %a = add i8 %b, 1\n  %b = add i8 1, 1\n  ret i8 %a\n}\n"
REFUSALS = {
    "define i32 @f() {\n  ret i32 %x\n}": "f.ll:2:11: error: use of undefined value '%x'",
    "int f(void);": "f.ll:1:1: error: expected top-level entity",
    USED_TOO_SOON + DEBUG_VERSION: "f.ll:3: error: the IR is not valid: Instruction does not",
    '\ntarget datalayout = "E-i64:64"': "f.ll:2: error: this data layout is not",
    'target datalayout = "e-p:32:32-i64:64"': "f.ll:1: error: this data layout is not",
    "@x = global " + "[1 x " * 100000: "f.ll:1: error: brackets nest deeper than",
    "": "there is no function to build",
    "\ndefine ptr @f(ptr %p) { ret ptr %p }": "f.ll:2: error: the type 'ptr' cannot be a port",
    "define void @f(i2000 %x) { ret void }": "the type 'i2000' cannot be a port",
    "define void @f(half %x) { ret void }": "the type 'half' cannot be a port",
    "define i8 @f(ptr %p) { %q = load ptr, ptr %p %x = load i8, ptr %q ret i8 %x }": (
        "f.ll:1: error: 'p' holds a pointer"
    ),
}


@pytest.fixture
def compile_to_ir(run, tmp_path):
    def compile_file(source, flags):
        path = tmp_path / f"{source.stem}.ll"
        run("clang-19", "-w", "-S", "-emit-llvm", *flags.split(), source, "-o", path)
        return path

    return compile_file


def port_widths(path):
    return {name: int(top or 0) + 1 for top, name in PORT.findall(path.read_text())}


def test_ports_follow_the_signature(sanitized_weft, tmp_path):
    (tmp_path / "my top.LL").write_bytes(
        ("\ufeff; größe (\n" + WRITTEN_BY_HAND).replace("\n", "\r\n").encode()
    )
    assert "PASS" in sanitized_weft("sim", "my top.LL", *ICARUS).stdout
    ports = port_widths(tmp_path / "weft-out/top.v")
    expected = {"ap_return": 9, "small_r": 3, "table_r_address0": 4, "table_r_q0": 16}
    expected |= {"argument2": 32, "argument2_ap_vld": 1, "any_address0": 32, "any_q0": 32}
    assert expected.items() <= ports.items()
    assert "any_we0" not in ports


@pytest.mark.parametrize(("text", "message"), REFUSALS.items(), ids=range(len(REFUSALS)))
def test_refusal(sanitized_weft, tmp_path, text, message):
    (tmp_path / "f.ll").write_text(text)
    assert message in sanitized_weft("build", "f.ll", status=1).stderr


def test_a_type_that_names_itself(sanitized_weft, repository):
    result = sanitized_weft("build", repository / "tests/fuzzers/llvm/circular_type.ll")
    assert "latency  1 cycle" in result.stdout


@pytest.mark.parametrize("flags", [UNOPTIMISED, "-O0", "-O2 -g", "-O3"])
def test_template_example(make_example, tmp_path, flags):
    result = make_example("cpp", f"CXXFLAGS={flags}", "WEFT_FLAGS=--verify --simulator icarus")
    assert "PASS: 2 calls" in result.stdout
    name = "filtered" if "-g" in flags else "argument1"
    ports = port_widths(tmp_path / "weft-out/filter.v")
    assert (ports[f"{name}_address0"], ports[f"{name}_d0"]) == (5, 16)


@pytest.mark.parametrize("flags", ["-O0 -g", "-O2"])
@pytest.mark.parametrize("name", ["switch_cases", "vectors", "wide_integers"])
def test_program_of_c(weft, compile_to_ir, name, flags):
    source = compile_to_ir(PROGRAMS / f"{name}.c", flags)
    assert "PASS" in weft("sim", source, "--verify", "--calls", 20, *ICARUS).stdout


@pytest.mark.parametrize("flags", ["-O0", "-O2 -g"])
def test_structs_in_memory_are_values(weft, compile_to_ir, tmp_path, flags):
    (tmp_path / "top.c").write_text(
        """struct big { long a; short b; unsigned long c; };
        struct big top(struct big x, _Bool y) { return (struct big){x.c, y, x.a ^ x.b}; }"""
    )
    assert "PASS" in weft("sim", compile_to_ir(tmp_path / "top.c", flags), *ICARUS).stdout
    widths = port_widths(tmp_path / "weft-out/top.v")
    assert widths["ap_return"] == widths["x" if "-g" in flags else "argument0"] == 192


def test_top_by_any_of_its_names(sanitized_weft, compile_to_ir, tmp_path):
    (tmp_path / "two.cpp").write_text(
        """namespace n { template <class T, int K> T add(T x) { return x + K; } }
        template char n::add<char, 1>(char);
        template short n::add<short, 2>(short);"""
    )
    source = compile_to_ir(tmp_path / "two.cpp", "-O1")
    for name, width in [
        ("_ZN1n3addIcLi1EEET_S1_", 8),
        ("n::add<short, 2>", 16),
        ("add<char, 1>", 8),
        ("short n::add<short, 2>(short)", 16),
    ]:
        sanitized_weft("build", source, "--top", name)
        assert port_widths(tmp_path / "weft-out/add.v")["ap_return"] == width
    errors = sanitized_weft("build", source, "--top", "add", status=1).stderr
    assert "'char n::add<char, 1>(char)', 'short n::add<short, 2>(short)'" in errors


@pytest.mark.parametrize("in_ir", [["top"], ["helper"], ["top", "helper"]], ids="+".join)
def test_mixed_with_c(weft, compile_to_ir, tmp_path, in_ir):
    texts = {
        "helper": "unsigned helper(unsigned x) { return x * 3; }",
        "top": "unsigned helper(unsigned); unsigned top(unsigned x) { return helper(x) ^ x; }",
    }
    files = []
    for name, text in texts.items():
        path = tmp_path / f"{name}.c"
        path.write_text(text)
        files.append(compile_to_ir(path, "-O2") if name in in_ir else path)
    assert "PASS" in weft("sim", *files, *ICARUS).stdout
