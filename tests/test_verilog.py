"""Holds the Verilog printer to the tools, on designs that tests/unit/verilog_test.c writes."""

import re

import pytest


@pytest.fixture
def write_design(run, build_directory, tmp_path):
    def write(kind, *arguments):
        run(build_directory / "tests/unit/verilog_test", kind, tmp_path, *arguments)
        return tmp_path / "dut.v"

    return write


# Odd seeds bypass the builder's simplifications.
@pytest.mark.parametrize(("seed", "widest"), list(enumerate([4, 4, 33, 33, 70, 70, 130, 1024])))
def test_random_netlist_is_clean_and_right(write_design, lint_verilog, run, seed, widest):
    design = write_design("random", seed, widest)
    lint_verilog(design)
    # The widest quotients have a form of their own for Verilator.
    for defines in ([], ["-DVERILATOR"]):
        run("iverilog", "-g2005", *defines, "-o", "bench", design, "bench.v")
        assert run("vvp", "-n", "bench").stdout.splitlines()[0] == "done"


@pytest.mark.parametrize("module", ["parts", "quotient"])
def test_templates_and_huge_multiplexer_are_clean(write_design, lint_verilog, module):
    design = write_design("parts", module)
    lint_verilog(design)
    modules = re.findall(r"^module (\w+)", design.read_text(), re.MULTILINE)
    assert modules == [module, f"{module}_divider"]


@pytest.mark.parametrize(
    ("style", "words", "writers", "primitives", "most_luts"),
    [
        ("block", 1000, 2, {"RAMB36E1": 1}, 2),
        ("block", 1024, 0, {"RAMB36E1": 1}, 0),
        ("distributed", 48, 1, {"RAM64X1D": 32}, 0),
        ("distributed", 64, 0, {}, 64),
    ],
)
def test_memory_is_inferred(write_design, run, style, words, writers, primitives, most_luts):
    design = write_design(style, words, writers)
    log = run("yosys", "-p", "synth_xilinx -noiopad -noclkbuf -top dut", design).stdout
    listing = log.split("Number of cells:")[-1].split("\n\n")[0]
    cells = {name: int(count) for name, count in re.findall(r"([A-Z]\w+) +(\d+)", listing)}
    luts = sum(cells.pop(f"LUT{inputs}", 0) for inputs in range(1, 7))
    assert cells == primitives
    assert luts <= most_luts
