"""Library files, the program that measures them, and the divider templates."""

import json
import sys
from pathlib import Path

import pytest

STORED = sorted((Path(__file__).parent / "fuzzers/library").iterdir())
HEADER = "weft-library 1\nextends xc7\n"
KERNEL = "int top(int a, int b, int c) { return (a * b) ^ c; }\n"

# The text of a library, where it is wrong, and what the message says.
BAD_LIBRARIES = [
    ("", "1:1", "not a technology library"),
    ("weft-library 2\n", "1:14", "version"),
    ("weft-library 1\n", "1:1", "no 'lut' rows"),
    ("weft-library 1\nextends xc9\n", "2:1", "xc7"),
    ("weft-library 1\nname mine\nextends xc7\n", "3:1", "straight after"),
    (HEADER + "adder 8 lut=8\n", "3:1", "unknown setting or table 'adder'"),
    (HEADER + "add lut=8\n", "3:5", "expected a number"),
    (HEADER + "add 0 lut=8\n", "3:5", "from 1 to"),
    (HEADER + "add 8 8 lut=8\n", "3:7", "NAME=VALUE"),
    (HEADER + "add 8 luts=8\n", "3:7", "unknown field 'luts'"),
    (HEADER + "add 8 lut=nan\n", "3:11", "expected a number"),
    (HEADER + "add 8 delay=\n", "3:13", "expected a number"),
    (HEADER + "add 8 delay=1.5\n", "3:13", "picoseconds"),
    (HEADER + "add 8 lut=8\nadd 8 lut=9\n", "4:1", "repeats the one on line 3"),
    (HEADER + "add 8 latency=1\n", "1:1", "no 'add' rows of latency 0"),
    (HEADER + "unit_mul latency=1 occupancy=3\n", "3:1", "occupancy"),
    (HEADER + "stepwise\n", "1:1", "no 'unit_alu' rows"),
    (HEADER + "clock 10000 ps\n", "3:13", "unexpected 'ps'"),
    (HEADER + "logic_share 70\n", "3:13", "from 0.01 to 1"),
    (HEADER + "dsp_widths 25 1\n", "3:1", "at least 2"),
    (HEADER + "family virtex\n", "3:8", "unknown family 'virtex'"),
    (HEADER + "device a\ndevice A\n", "4:1", "already a device"),
    (HEADER + "device a pins=3\n", "3:10", "unknown field 'pins'"),
    (HEADER + "device a router=hx8k\n", "3:1", "both a device and a package"),
    (HEADER + "device a library=xc9\n", "3:10", "no built-in library"),
]

# Dividend width, divisor width and bits per cycle.
DIVIDERS = [
    (1, 1, 1),
    (1, 1, 2),
    (1, 5, 1),
    (8, 1, 3),
    (8, 3, 9),
    (4, 9, 2),
    (32, 32, 3),
    (65, 33, 2),
]


@pytest.fixture
def build(weft, tmp_path):
    """build(text) compiles a small kernel for the library with that text."""

    def build_with(text, status=0):
        (tmp_path / "top.c").write_text(KERNEL)
        (tmp_path / "my library").write_bytes(text.encode())
        return weft("build", "top.c", "--top", "top", "--target", "my library", status=status)

    return build_with


@pytest.mark.parametrize(("text", "place", "message"), BAD_LIBRARIES)
def test_bad_library_gets_a_located_error(build, text, place, message):
    error = build(text, status=1).stderr
    assert f"my library:{place}:" in error
    assert message in error


def test_too_many_rows_or_devices_are_refused(build):
    for line, limit in (("add {} lut=1\n", 10000), ("device d{}\n", 1000)):
        error = build(HEADER + "".join(map(line.format, range(1, limit + 2))), status=1).stderr
        assert f"my library:{limit + 3}:1: error: a library has at most {limit} " in error


@pytest.mark.parametrize("library", STORED, ids=lambda path: path.name)
def test_stored_library_still_opens(build, library):
    assert "latency" in build(library.read_text()).stdout


def test_unknown_target_names_the_known_ones(weft, tmp_path):
    (tmp_path / "top.c").write_text(KERNEL)
    error = weft("build", "top.c", "--top", "top", "--target", "xc9", status=2).stderr
    assert "textbook" in error
    assert "xc7" in error


def test_library_may_be_saved_in_any_usual_way(build, repository, tmp_path):
    text = (repository / "techlib/xc7").read_text()
    head, *lines = text.splitlines()
    untidy = [line if line.startswith(("name", "device")) else line.upper() for line in lines]
    results = set()
    for variant in (
        text,
        "\ufeff\r\n" + " \r\n\r\n\t".join([head, *reversed(untidy)]).replace("=", " = "),
        "# Größe in µm²\r" + text.replace("\n", "\r").replace(" ", "\u00a0"),
    ):
        build(variant)
        results.add((tmp_path / "weft-out/top.v").read_text())
    assert len(results) == 1


def test_stepwise_library_sets_the_steps_of_a_multiply(build, tmp_path):
    cycles = []
    for latency in (1, 4):
        build(f"weft-library 1\nextends textbook\nunit_mul latency={latency} occupancy=1\n")
        cycles.append(json.loads((tmp_path / "weft-out/top.json").read_text())["latency"]["max"])
    assert cycles[1] == cycles[0] + 3


@pytest.fixture
def measure_rows(run, repository, tmp_path):
    """measure_rows(library, condition) measures the register and each probe `p` that meets it."""

    def measure(library, condition):
        script = f"""
import pathlib, families, measure, probes
family, cache = families.FAMILIES[{library!r}], pathlib.Path({str(tmp_path)!r})
chosen = [p for p in probes.all_probes(family) if p.table == "register" or {condition}]
if family.routing:
    results, delays, _ = measure.time_routed(family, family.routing, chosen, cache)
else:
    results, delays, _ = measure.time_cells(family, chosen, cache)
print("rows", *map(measure.probe_row, chosen, results, delays), sep="\\n")
"""
        output = run(sys.executable, "-B", "-c", script, cwd=repository / "techlib").stdout
        return output.split("rows\n")[1].splitlines()

    return measure


def test_rows_of_xc7_are_what_yosys_measures(measure_rows, repository):
    rows = measure_rows("xc7", "p.table in ('lut', 'mul_register')")
    assert len(rows) == 8
    assert set(rows) <= set((repository / "techlib/xc7").read_text().splitlines())


def test_a_row_of_ice40_is_near_what_nextpnr_measures(measure_rows, repository):
    _, row = measure_rows("ice40", "(p.table, p.keys) == ('add', (32,))")
    start, delay = row.split("delay=")
    lines = (repository / "techlib/ice40").read_text().splitlines()
    [kept] = [line.removeprefix(f"{start}delay=") for line in lines if line.startswith(start)]
    assert int(delay) == pytest.approx(int(kept), rel=0.15)  # The placement differs.


@pytest.mark.parametrize("shape", DIVIDERS, ids=str)
def test_dividers_divide_in_the_promised_cycle(run, repository, shape):
    names = ("N", "W", "BITS")
    settings = [f"-Pdivider_bench.{name}={n}" for name, n in zip(names, shape, strict=True)]
    templates = sorted((repository / "rtl_templates").glob("divider*.v"))
    run("iverilog", "-o", "bench", *settings, repository / "tests/divider_bench.v", *templates)
    assert run("vvp", "bench").stdout == "passed\n"


@pytest.mark.parametrize("template", ["divider", "divider_pipeline"])
@pytest.mark.parametrize("shape", DIVIDERS, ids=str)
def test_dividers_are_clean(lint_verilog, repository, tmp_path, template, shape):
    text = (repository / f"rtl_templates/{template}.v").read_text()
    defaults = ("DIVIDEND_WIDTH = 32", "DIVISOR_WIDTH = 32", "BITS_PER_CYCLE = 1")
    for default, value in zip(defaults, shape, strict=True):
        assert default in text
        text = text.replace(default, f"{default.split()[0]} = {value}")
    (tmp_path / "divider.v").write_text(text)
    lint_verilog(tmp_path / "divider.v")
