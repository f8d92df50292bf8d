"""What differs from one FPGA family to the next: how Yosys maps it, and its data-sheet facts."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Family:
    name: str
    # Reads the cells with their delays, for `sta`.
    read_cells: str
    # Synthesises every module that has been read, where the plain command would keep only a top.
    synthesise: str
    # For each resource, how much of it the cells that match a pattern take.
    resources: dict[str, dict[str, int]]
    lut_inputs: int
    # The widest signed operands of a DSP block, wider first.
    dsp_widths: tuple[int, int] | None
    accumulator_width: int  # of the adder after a DSP block's multiplier
    # Signed operand widths at which to measure multipliers. They include each width after which
    # synthesis takes another DSP block.
    multiplier_widths: tuple[int, ...]
    # The same for the widths of truncated products.
    product_widths: tuple[int, ...]
    # The lengths and widths that one block RAM can take.
    block_shapes: tuple[tuple[int, int], ...]
    has_true_dual_port_ram: bool
    has_distributed_ram: bool
    has_shift_registers: bool
    # Picoseconds. The RAM behind an array argument is taken to answer like a block RAM.
    external_ram_setup: int
    # Lines of the library that are choices or data-sheet facts, which no probe can measure.
    settings: tuple[str, ...]


READ_XILINX_CELLS = "read_verilog -lib -specify +/xilinx/cells_sim.v"

XC7 = Family(
    name="xc7",
    read_cells=READ_XILINX_CELLS,
    synthesise=f"{READ_XILINX_CELLS}; hierarchy -check; "
    "synth_xilinx -family xc7 -flatten -noiopad -noclkbuf -run prepare:check",
    resources={
        "lut": {
            r"LUT\d|INV|SRL.*|RAM(32|64)X1S": 1,
            r"RAM(32|64)X1D|RAM128X1S": 2,
            r"RAM(32|64)M|RAM128X1D|RAM256X1S": 4,
        },
        "ff": {r"FD.*": 1},
        "dsp": {r"DSP48E1": 1},
        "bram": {r"RAMB18E1": 1, r"RAMB36E1": 2},
    },
    lut_inputs=6,
    dsp_widths=(25, 18),
    accumulator_width=48,
    multiplier_widths=(2, 5, 9, 18, 25, 35, 42, 52, 59, 69),
    product_widths=(4, 8, 17, 25, 34, 42, 51, 64),
    block_shapes=((512, 36), (512, 18), (1024, 18), (2048, 9), (4096, 4), (8192, 2), (16384, 1)),
    has_true_dual_port_ram=True,
    has_distributed_ram=True,
    has_shift_registers=True,
    external_ram_setup=566,
    settings=(
        "clock 10000",
        "logic_share 0.7",
        "device xc7z020 lut=53200 ff=106400 dsp=220 bram=280",
        "weights lut=1 ff=0.5 dsp=100 bram=100",
    ),
)

FAMILIES = {family.name: family for family in (XC7,)}
