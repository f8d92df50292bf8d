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
from dataclasses import asdict, dataclass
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
    longest: int
    from_inputs: int
    to_outputs: int


def yosys(*arguments: str, folder: Path | None = None) -> str:
    done = subprocess.run(
        ["yosys", *arguments], cwd=folder, capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit(f"yosys failed:\n{done.stdout[-2000:]}{done.stderr}")
    return done.stdout


def count_resources(family: Family, module: Module) -> dict[str, int]:
    return {
        resource: sum(
            amount
            for cell in module["cells"].values()
            for pattern, amount in patterns.items()
            if re.fullmatch(pattern, cell["type"])
        )
        for resource, patterns in family.resources.items()
    }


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
    script = f"{family.read_cells}; read_verilog -lib -specify pins.v; read_json timed.json; sta"
    found = re.findall(
        r"Latest arrival time in '(\w+)' is (\d+)", yosys("-p", script, folder=folder)
    )
    return {name: int(arrival) for name, arrival in found}


def measure_batch(family: Family, sources: Sequence[str]) -> list[Measurement]:
    names = [f"probe{index}" for index in range(len(sources))]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "probes.v").write_text(
            "".join(
                f"module {name}{source}\nendmodule\n"
                for name, source in zip(names, sources, strict=True)
            )
        )
        script = f"read_verilog probes.v; {family.synthesise}; write_json mapped.json"
        yosys("-q", "-p", script, folder=folder)
        mapped = json.loads((folder / "mapped.json").read_text())["modules"]
        arrivals = latest_arrivals(family, {name: mapped[name] for name in names}, folder)
    return [
        Measurement(
            area=count_resources(family, mapped[name]),
            longest=arrivals.get(name, 0),
            from_inputs=max(0, arrivals.get(f"{name}_input", 0) - LATE),
            to_outputs=max(0, arrivals.get(f"{name}_output", 0) - LATE),
        )
        for name in names
    ]


def measure(family: Family, sources: Sequence[str], cache: Path) -> list[Measurement]:
    """Each source is a module's text between its name and `endmodule`."""
    method = f"{yosys('-V')}{family.read_cells}{family.synthesise}{family.resources}"
    paths = {
        source: cache / hashlib.sha256(f"{method}{source}".encode()).hexdigest()
        for source in sources
    }
    missing = [source for source, path in paths.items() if not path.exists()]
    cache.mkdir(parents=True, exist_ok=True)
    for first in range(0, len(missing), BATCH_SIZE):
        print(f"{family.name}: {len(missing) - first} probes to go", file=sys.stderr)
        batch = missing[first : first + BATCH_SIZE]
        for source, measurement in zip(batch, measure_batch(family, batch), strict=True):
            paths[source].write_text(json.dumps(asdict(measurement)))
    return [Measurement(**json.loads(paths[source].read_text())) for source in sources]
