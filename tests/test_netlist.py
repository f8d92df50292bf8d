"""`weft sim --netlist`, the blocks that Yosys infers, and the models of those blocks.

A file of tests/netlists has a comment `// TARGET OPTIONS: CELLS=N CELLS<N ...` for each netlist
that must co-simulate. CELLS is a pattern for the types to count.
"""

import operator
import re
from pathlib import Path

import pytest

RELATIONS = {"=": operator.eq, "<": operator.lt, ">": operator.gt}
DESIGNS = Path(__file__).parent / "netlists"
CASES = [
    pytest.param(path, target.split(), counts.split(), id=f"{path.stem}-{target.split()[0]}")
    for path in sorted(DESIGNS.glob("*.c"))
    for target, counts in re.findall(
        r"^// ((?:xc7|ecp5|ice40)[^:\n]*):(.*)", path.read_text(), re.M
    )
]


@pytest.mark.parametrize(("path", "target", "counts"), CASES)
def test_netlist_agrees_and_has_its_cells(weft, tmp_path, path, target, counts):
    result = weft("sim", path, "--target", *target, "--netlist", "--simulator", "icarus")
    assert "PASS: 100 calls agree" in result.stdout
    netlist = (tmp_path / f"weft-out/{path.stem}_sim/netlist.v").read_text()
    cells = re.findall(r"^  ([A-Z]\w+) ", netlist, re.M)
    for count in counts:
        pattern, relation, number = re.fullmatch(r"(.+)([=<>])(\d+)", count).groups()
        found = sum(bool(re.fullmatch(pattern, cell)) for cell in cells)
        assert RELATIONS[relation](found, int(number)), f"{count}, but found {found}"


def test_rerun_in_verilator_sees_a_changed_cell(weft, run, tmp_path):
    weft("sim", DESIGNS / "rom.c", "--target", "ecp5", "--netlist")
    directory = tmp_path / "weft-out/rom_sim"
    flat = directory / "netlist_flat.v"
    flat.write_text(re.sub(r"(INITVAL_00\(320'h)\w+", r"\g<1>0", flat.read_text()))
    for simulator in ("verilator", "icarus"):
        assert "FAIL: call" in run("make", simulator, cwd=directory, status=2).stdout


@pytest.mark.parametrize(
    ("family", "instance"),
    [
        ("xc7", "RAMB18E1 #(.DOA_REG(1))"),
        ("xc7", "RAMB18E1 #(.READ_WIDTH_A(36))"),
        ("xc7", 'RAMB36E1 #(.WRITE_MODE_B("OTHER"))'),
        ("ecp5", 'DP16KD #(.REGMODE_B("OUTREG"))'),
        ("ecp5", 'DP16KD #(.CLKAMUX("INV"))'),
    ],
)
def test_model_refuses_other_modes(run, repository, tmp_path, family, instance):
    (tmp_path / "top.v").write_text(f"module top; {instance} ram (); endmodule\n")
    models = [repository / "rtl_templates" / name for name in (f"cells_{family}.v", "cell_ram.v")]
    run("iverilog", "-g2005", "-s", "top", "-o", "top.vvp", "top.v", *models)
    assert "a mode that has no model" in run("vvp", "-N", "top.vvp", status=1).stdout


def test_calls_cuts_a_testbench_short(weft, repository):
    kernels = repository / "examples/kernels"
    options = ["--testbench", kernels / "gcd_tb.c", "--calls", 3, "--simulator", "builtin"]
    result = weft("sim", kernels / "gcd.c", *options)
    assert "replaying the first 3 of the testbench's 22 calls\nPASS: 3 calls" in result.stdout


def test_library_without_a_family_is_refused(weft, repository, tmp_path):
    library = (repository / "techlib/xc7").read_text().replace("family xc7", "family none")
    (tmp_path / "mine").write_text(library)
    result = weft("sim", DESIGNS / "rom.c", "--target", "./mine", "--netlist", status=1)
    assert "cannot synthesise for the family" in result.stderr
