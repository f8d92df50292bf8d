"""ARRAY_PARTITION and BIND_STORAGE.

Each file of tests/storage/ is co-simulated, and held to its opening comments:

    options, simulator  for `weft sim`; the simulator is the built-in one by default
    ports               names that the module has or, after `!`, lacks
    interval            of the last loop
    bram                the estimate of block RAMs
    verilog, warning    regular expressions; without a warning, there must be none
"""

import json
import math
import random
import re
from pathlib import Path

import pytest

CASES = sorted((Path(__file__).parent / "storage").glob("*.c"))


def port_names(path):
    header = re.search(r"^module top\b.*?\);", path.read_text(), re.DOTALL | re.MULTILINE)
    return set(re.findall(r"\w+", re.sub("//.*", "", header[0])))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_case(weft, lint_verilog, tmp_path, case):
    lines = re.findall(r"^// (\w+): (.*)", case.read_text(), re.MULTILINE)
    said = {"options": "", "simulator": "builtin"} | dict(lines)
    options = ["--simulator", said["simulator"], *said["options"].split()]
    result = weft("sim", case, "--top", "top", "--verify", "--calls", 20, *options)
    verilog = tmp_path / "weft-out/top.v"
    report = json.loads(verilog.with_suffix(".json").read_text())
    assert "warning" in said or "warning" not in result.stderr
    for key, value in lines:
        if key == "ports":
            for name in value.split():
                assert (name.lstrip("!") in port_names(verilog)) != name.startswith("!"), name
        elif key == "interval":
            assert report["loops"][-1]["interval"] == int(value)
        elif key == "bram":
            assert report["area"]["bram"] == int(value)
        elif key in ("verilog", "warning"):
            text = verilog.read_text() if key == "verilog" else result.stderr
            assert re.search(value, text, re.DOTALL), value
    if said["simulator"] != "builtin":
        lint_verilog(verilog)


@pytest.mark.parametrize("name", ["clocked_luts", "rom_with_stalls"])
def test_output_registers_survive_synthesis(weft, name):
    case = Path(__file__).parent / f"storage/{name}.c"
    weft("sim", case, "--netlist", "--simulator", "icarus", "--calls", 3)


def random_pragmas(generator, shape):
    """The pragmas for the array `a`, and the parts that they make along each dimension."""
    everywhere = generator.random() < 0.25
    dimensions = range(1, len(shape) + 1)
    chosen = [0] if everywhere else generator.sample(dimensions, generator.choice(dimensions))
    pragmas, counts = [], [1] * len(shape)
    for dimension in chosen:
        kind, factor = generator.choice(["complete", "block", "cyclic"]), generator.randint(2, 5)
        option = "" if kind == "complete" else f"factor={factor}"
        pragmas.append(f"ARRAY_PARTITION variable=a {kind} {option} dim={dimension}")
        for axis in [dimension - 1] if dimension else range(len(shape)):
            extent = shape[axis]
            blocks = math.ceil(extent / math.ceil(extent / factor))
            counts[axis] = {"complete": extent, "block": blocks}.get(kind, min(factor, extent))
    return pragmas, counts


def random_program(generator, home):
    shape = generator.choice([[13], [24], [40], [3, 7], [4, 8], [6, 5], [2, 3, 5], [3, 4, 2]])
    pragmas, counts = random_pragmas(generator, shape)
    if counts != shape and generator.random() < 0.4:
        kind = generator.choice(["ram_1p", "ram_2p", "ram_s2p", "ram_t2p", "ram_1wnr"])
        medium, latency = generator.choice(["auto", "bram", "lutram"]), generator.randint(1, 3)
        pragmas.append(f"BIND_STORAGE variable=a type={kind} impl={medium} latency={latency}")
    array = f"{generator.choice(['unsigned char', 'unsigned'])} a"
    array += "".join(f"[{extent}]" for extent in shape)
    nest = "".join(f"for (int i{k} = 0; i{k} < {n}; i{k}++) " for k, n in enumerate(shape))
    in_order = "a" + "".join(f"[i{axis}]" for axis in range(len(shape)))

    def subscript(counter, extent):
        affine = [counter, counter, f"{extent - 1} - {counter}", generator.randrange(extent)]
        others = [
            f"(key >> {generator.randrange(9)}) % {extent}",
            f"(3 * {counter} + 1) % {extent}",
        ]
        return f"[{generator.choice(affine + others)}]"

    def element():
        return "a" + "".join(subscript(f"i{axis}", extent) for axis, extent in enumerate(shape))

    declaration = {"argument": "", "local": f"{array};", "static": f"static {array};"}
    text = f"{array};\n" if home == "global" else ""
    text += f"unsigned top({array + ', ' if home == 'argument' else ''}unsigned key) {{\n"
    text += f"  {declaration.get(home, '')}\n  unsigned sum = 0;\n"
    text += "".join(f"#pragma HLS {pragma}\n" for pragma in pragmas)
    if home == "local":
        text += f"  {nest}{in_order} = key += key >> 3;\n"
    update = f"if ((key >> i0 % 9) & 3) {element()} += {element()} ^ key;"
    for statement in (update, f"sum = 3 * sum + {in_order} + {element()};"):
        wish = generator.choice(["UNROLL factor=2", "UNROLL factor=3", "UNROLL off", "PIPELINE"])
        text += f"  {nest}{{\n#pragma HLS {wish}\n    {statement}\n  }}\n"
    return text + "  return sum;\n}\n", shape, counts


@pytest.mark.parametrize("seed", range(1, 25))
def test_random_partitions(weft, tmp_path, seed):
    generator = random.Random(seed)
    home = ["argument", "local", "static", "global"][seed % 4]
    text, shape, counts = random_program(generator, home)
    (tmp_path / "top.c").write_text(text)
    options = generator.choice([["--optimize", "area"], ["--plan-seed", seed], ["--verify"]])
    result = weft("sim", "top.c", "--simulator", "builtin", "--calls", 8, *options)
    assert "ignored" not in result.stderr
    if home == "argument":
        ports = port_names(tmp_path / "weft-out/top.v")
        last = "a" + "".join(f"_{count - 1}" for count in counts if count > 1)
        suffix = "_i" if counts == shape else "_ce0"
        assert last + suffix in ports
        assert sum(port.endswith(suffix) for port in ports) == math.prod(counts)
