"""Synthesises and times small modules, many to a run of Yosys, and remembers the results.

`sta` gives one figure for a module, its latest arrival. To tell the paths from the inputs and to
the outputs from the rest, a clocked module is timed twice more, with those ports made very late.
"""

import hashlib
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from families import Family

BATCH_SIZE = 60
CLOCK = "clock"
LATE = 1_000_000  # picoseconds, longer than any real path
LATE_PINS = f"""
module late_input(input {CLOCK}, output pin);
  specify (posedge {CLOCK} => (pin : 1'bx)) = {LATE}; endspecify
endmodule
module late_output(input {CLOCK}, input pin);
  specify $setup(pin, posedge {CLOCK}, {LATE}); endspecify
endmodule
"""

Module = dict[str, Any]  # as `write_json` has it


@dataclass(frozen=True)
class Measurement:
    """Cell counts, and the longest paths in picoseconds."""

    area: dict[str, int]
    through: int  # from inputs to outputs
    inner: int  # between registers
    from_inputs: int
    to_outputs: int
    launch: int = 0  # the part of each path from an input that is spent in the register before it


def run(*command: str, folder: Path | None = None) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout + done.stderr


def count_resources(family: Family, module: Module) -> dict[str, int]:
    area = dict.fromkeys(("lut", "ff", "dsp", "bram"), 0)
    for resource, amount, pattern in map(str.split, family.tool_lines("count")):
        matches = sum(
            bool(re.fullmatch(pattern, cell["type"])) for cell in module["cells"].values()
        )
        area[resource] += int(amount) * matches
    return area


def with_late_ports(module: Module, direction: str) -> Module:
    ports, cells = dict(module["ports"]), dict(module["cells"])
    for name, port in module["ports"].items():
        if name != CLOCK and port["direction"] == direction:
            del ports[name]
            for bit in port["bits"]:
                connections = {CLOCK: ports[CLOCK]["bits"], "pin": [bit]}
                cells[f"late_{bit}"] = {"type": f"late_{direction}", "connections": connections}
    return {"ports": ports, "cells": cells}


def latest_arrivals(family: Family, modules: dict[str, Module], folder: Path) -> dict[str, int]:
    timed = dict(modules)
    for name, module in modules.items():
        if CLOCK in module["ports"]:
            for direction in ("input", "output"):
                timed[f"{name}_{direction}"] = with_late_ports(module, direction)
    (folder / "timed.json").write_text(json.dumps({"modules": timed}))
    (folder / "pins.v").write_text(LATE_PINS)
    script = (
        f"{family.tool('read_cells')}; read_verilog -lib -specify pins.v; read_json timed.json; sta"
    )
    found = re.findall(
        r"Latest arrival time in '(\w+)' is (\d+)", run("yosys", "-p", script, folder=folder)
    )
    return {name: int(arrival) for name, arrival in found}


def cache_path(cache: Path, *content: object) -> Path:
    cache.mkdir(parents=True, exist_ok=True)
    return cache / hashlib.sha256(repr(content).encode()).hexdigest()


def synthesise_batch(command: str, sources: Sequence[str]) -> list[Module]:
    """Synthesis keeps only what is under one top, so the probes are instances in it."""
    names = [f"probe{index}" for index in range(len(sources))]
    text = "".join(
        f"(* keep_hierarchy *) module {name}{source}\nendmodule\n"
        for name, source in zip(names, sources, strict=True)
    )
    instances = "".join(f"(* keep *) {name} {name}_instance();\n" for name in names)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "probes.v").write_text(f"{text}module top;\n{instances}endmodule\n")
        script = f"read_verilog probes.v; {command} -top top -run :check; "
        script += "blackbox =A:whitebox; write_json mapped.json"
        run("yosys", "-q", "-p", script, folder=folder)
        mapped = json.loads((folder / "mapped.json").read_text())["modules"]
    return [{key: mapped[name][key] for key in ("ports", "cells")} for name in names]


def synthesise(family: Family, sources: Sequence[str], cache: Path) -> list[Module]:
    """Each source is a module's text between its name and `endmodule`."""
    command = f"{family.tool('synthesise')} {family.tool('with_dsp') if family.dsp_widths else ''}"
    version = run("yosys", "-V")
    paths = {source: cache_path(cache, version, command, source) for source in sources}
    missing = [source for source, path in paths.items() if not path.exists()]
    for first in range(0, len(missing), BATCH_SIZE):
        print(f"{family.name}: {len(missing) - first} probes to synthesise", flush=True)
        batch = missing[first : first + BATCH_SIZE]
        for source, module in zip(batch, synthesise_batch(command, batch), strict=True):
            paths[source].write_text(json.dumps(module))
    return [json.loads(paths[source].read_text()) for source in sources]


def measure_cells(family: Family, sources: Sequence[str], cache: Path) -> list[Measurement]:
    modules = {
        f"probe{index}": module for index, module in enumerate(synthesise(family, sources, cache))
    }
    with tempfile.TemporaryDirectory() as temporary:
        arrivals = latest_arrivals(family, modules, Path(temporary))
    return [
        Measurement(
            area=count_resources(family, module),
            through=arrivals.get(name, 0),
            inner=arrivals.get(name, 0),
            from_inputs=max(0, arrivals.get(f"{name}_input", 0) - LATE),
            to_outputs=max(0, arrivals.get(f"{name}_output", 0) - LATE),
        )
        for name, module in modules.items()
    ]
