"""What differs from one library to the next: its parts, the sizes to measure, and its choices.

How the tools treat each family is in hls/synth/runtime/, where `weft synth` reads it too.
"""

from dataclasses import dataclass, replace
from pathlib import Path

TOOL_FOLDER = Path(__file__).resolve().parent.parent / "hls" / "synth" / "runtime"


@dataclass(frozen=True)
class Part:
    name: str
    router_name: str
    package: str
    library: str | None = None  # that has its figures, if its fabric is of another speed


@dataclass(frozen=True)
class Routing:
    parts: tuple[Part, ...]  # probes are routed on the first
    flip_flop: str  # a cell with the pins below and Q
    clock_pin: str
    data_pin: str
    # nextpnr's name for the sites that make up each resource.
    sites: dict[str, str]
    block_timings: Path | None = None  # IceStorm's, for a DSP block that nextpnr does not time


@dataclass(frozen=True)
class Family:
    name: str
    tool_family: str
    lut_inputs: int
    widths: tuple[int, ...]  # of adders and comparisons
    chain_widths: tuple[int, ...]  # of adders that feed others
    shift_widths: tuple[int, ...]
    sum_terms: tuple[int, ...]
    multiplexer_inputs: tuple[int, ...]
    memory_lengths: tuple[int, ...]  # of RAMs in LUTs; none if there are no such RAMs
    # The widest signed operands of a DSP block, wider first.
    dsp_widths: tuple[int, int] | None
    # Of the adder after a DSP block's multiplier; zero if synthesis uses neither that nor the
    # block's registers.
    accumulator_width: int
    # Signed operand widths at which to measure multipliers. They include each width after which
    # synthesis takes another DSP block.
    multiplier_widths: tuple[int, ...]
    # The same for the widths of truncated products.
    product_widths: tuple[int, ...]
    pipelined_factors: tuple[tuple[int, int], ...]
    # The lengths and widths that one block RAM can take.
    block_shapes: tuple[tuple[int, int], ...]
    has_true_dual_port_ram: bool
    has_shift_registers: bool
    # Lines of the library that are choices or data-sheet facts, which no probe can measure.
    settings: tuple[str, ...]
    # Picoseconds, if not a block RAM's. The RAM behind an array argument answers like a block RAM.
    external_ram_setup: int | None = None
    deepest_multiplier: int = 3  # in clock edges
    routing: Routing | None = None  # without it, delays are those of cells alone

    def tool_lines(self, key: str) -> list[str]:
        lines = (TOOL_FOLDER / f"{self.tool_family}.family").read_text().splitlines()
        return [line.removeprefix(f"{key} ") for line in lines if line.startswith(f"{key} ")]

    def tool(self, key: str) -> str:
        return " ".join(self.tool_lines(key))


XC7 = Family(
    name="xc7",
    tool_family="xc7",
    lut_inputs=6,
    widths=(2, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128),
    chain_widths=(4, 8, 16, 32, 64),
    shift_widths=(4, 8, 16, 32, 64),
    sum_terms=(3, 4, 6, 8),
    multiplexer_inputs=(2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 64),
    memory_lengths=(32, 64, 128, 256, 512),
    dsp_widths=(25, 18),
    accumulator_width=48,
    multiplier_widths=(2, 5, 9, 18, 25, 35, 42, 52, 59, 69),
    product_widths=(4, 8, 17, 25, 34, 42, 51, 64),
    pipelined_factors=((5, 5), (25, 18), (35, 35), (69, 69)),
    block_shapes=((512, 36), (512, 18), (1024, 18), (2048, 9), (4096, 4), (8192, 2), (16384, 1)),
    has_true_dual_port_ram=True,
    has_shift_registers=True,
    external_ram_setup=566,
    settings=(
        "clock 10000",
        "logic_share 0.7",
        "device xc7z020 lut=53200 ff=106400 dsp=220 bram=280",
        "device xc7a200t lut=134600 ff=269200 dsp=740 bram=730",
        "weights lut=1 ff=0.5 dsp=100 bram=100",
    ),
)

ECP5 = Family(
    name="ecp5",
    tool_family="ecp5",
    lut_inputs=4,
    widths=(2, 4, 8, 16, 32, 64),
    chain_widths=(4, 16, 32),
    shift_widths=(8, 32),
    sum_terms=(3, 4, 8),
    multiplexer_inputs=(2, 3, 4, 6, 8, 16, 32),
    memory_lengths=(16, 32, 128),
    dsp_widths=(18, 18),
    accumulator_width=0,
    multiplier_widths=(2, 18, 35),
    product_widths=(17, 34),
    pipelined_factors=((18, 18),),
    block_shapes=((512, 36), (1024, 18), (2048, 9), (4096, 4), (8192, 2), (16384, 1)),
    has_true_dual_port_ram=True,
    has_shift_registers=False,
    settings=("clock 15000", "logic_share 0.8", "weights lut=1 ff=0.5 dsp=200 bram=200"),
    routing=Routing(
        parts=tuple(Part(f"lfe5u-{size}f", f"{size}k", "CABGA381") for size in (25, 45, 85)),
        flip_flop="TRELLIS_FF",
        clock_pin="CLK",
        data_pin="DI",
        sites={"lut": "TRELLIS_COMB", "ff": "TRELLIS_FF", "dsp": "MULT18X18D", "bram": "DP16KD"},
    ),
)

UP5K = Part("up5k", "up5k", "sg48")

ICE40_ROUTING = Routing(
    parts=(
        Part("hx8k", "hx8k", "ct256"),
        Part("hx1k", "hx1k", "tq144"),
        replace(UP5K, library="ice40-up5k"),
    ),
    flip_flop="SB_DFF",
    clock_pin="C",
    data_pin="D",
    sites={
        "lut": "ICESTORM_LC",
        "ff": "ICESTORM_LC",
        "dsp": "ICESTORM_DSP",
        "bram": "ICESTORM_RAM",
    },
)

ICE40 = replace(
    ECP5,
    name="ice40",
    tool_family="ice40",
    shift_widths=XC7.shift_widths,
    memory_lengths=(),
    dsp_widths=None,
    multiplier_widths=(2, 5, 9, 17, 33),
    product_widths=(8, 16, 32),
    pipelined_factors=(),
    block_shapes=((256, 16), (512, 8), (1024, 4), (2048, 2)),
    has_true_dual_port_ram=False,
    settings=("clock 20000", "logic_share 0.8", "weights lut=1 ff=0.5 dsp=300 bram=120"),
    routing=ICE40_ROUTING,
)

ICE40_UP5K = replace(
    ICE40,
    name="ice40-up5k",
    shift_widths=(8, 32),
    sum_terms=(3, 4),
    dsp_widths=(16, 16),
    accumulator_width=32,
    multiplier_widths=(2, 5, 16, 32),
    product_widths=(10, 16, 32),
    pipelined_factors=((16, 16),),
    deepest_multiplier=2,  # Yosys 0.23 loses a product that has two registers after it.
    settings=("clock 40000", *ICE40.settings[1:]),
    routing=replace(
        ICE40_ROUTING,
        parts=(UP5K,),
        block_timings=Path("/usr/share/fpga-icestorm/chipdb/timings_up5k.txt"),
    ),
)

FAMILIES = {family.name: family for family in (XC7, ECP5, ICE40, ICE40_UP5K)}
