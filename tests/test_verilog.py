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


# The second module is named as a signal of its divider.
@pytest.mark.parametrize(("module", "choices"), [("parts", 1500), ("quotient", 2)])
def test_templates_and_huge_multiplexer_are_clean(write_design, lint_verilog, module, choices):
    design = write_design("parts", module, choices)
    lint_verilog(design)
    modules = re.findall(r"^module (\w+)", design.read_text(), re.MULTILINE)
    assert modules == [module, f"{module}_divider"]


# For a style, words and writers: the primitives, and the most LUTs beside them.
MEMORIES = {
    ("block", 1000, 2): ({"RAMB36E1": 1}, 2),
    ("block", 1024, 0): ({"RAMB36E1": 1}, 0),
    ("distributed", 48, 1): ({"RAM64X1D": 32}, 0),
    ("distributed", 64, 0): ({}, 64),
}


def test_memories_are_inferred(write_design, run, tmp_path):
    """They share one run of Yosys, most of which goes into reading its cell library."""
    names = {shape: "_".join(map(str, shape)) for shape in MEMORIES}
    texts = [
        write_design(*shape).read_text().replace("module dut", f"module {name}")
        for shape, name in names.items()
    ]
    instances = "".join(f"(* keep *) {name} {name}_part ();\n" for name in names.values())
    (tmp_path / "all.v").write_text("".join([*texts, f"module all;\n{instances}endmodule\n"]))
    log = run("yosys", "-p", "synth_xilinx -noiopad -noclkbuf -top all", "all.v").stdout
    for shape, (primitives, most_luts) in MEMORIES.items():
        listing = log.split(f"=== {names[shape]} ===")[-1].split("Number of cells:")[1]
        counts = re.findall(r"([A-Z]\w+) +(\d+)", listing.split("\n\n")[0])
        cells = {name: int(count) for name, count in counts}
        luts = sum(cells.pop(f"LUT{inputs}", 0) for inputs in range(1, 7))
        assert cells == primitives, shape
        assert luts <= most_luts, shape
