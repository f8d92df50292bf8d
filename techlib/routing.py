"""Times probes with their wiring: many are routed as one design, each between flip-flops.

The flip-flops that feed the probes form one shift register, so the design needs only two pins.
"""

import itertools
import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from families import Family, Part, Routing
from sdf import Path as TimedPath
from sdf import longest_paths
from synthesis import CLOCK, Measurement, Module, cache_path, count_resources, run, synthesise

FULLNESS = 0.5  # of the part that one design takes
MOST_CELLS = 5000  # in one design, since the router's time grows faster than the size
CLOCK_BIT, SERIAL_BIT = 2, 3


def route(family: Family, part: Part, design: Module, *options: str) -> str:
    """Returns the file that the last option makes nextpnr write."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "design.json").write_text(json.dumps({"modules": {"top": design}}))
        run(
            family.tool("router"),
            *family.tool("router_options").split(),
            *(f"--{part.router_name}", "--package", part.package, "--json", "design.json"),
            *(*options, "result"),
            folder=folder,
        )
        return (folder / "result").read_text()


def between_flip_flops(routing: Routing, probes: Sequence[Module]) -> Module:
    """Cells are named after their probe and their role, as in p3_input7."""
    cells: dict[str, Any] = {}
    new_bits = itertools.count(SERIAL_BIT + 1)

    def add_flip_flop(name: str, data: int, output: int) -> None:
        inputs = {routing.clock_pin: [CLOCK_BIT], routing.data_pin: [data]}
        cells[name] = {
            "type": routing.flip_flop,
            "port_directions": dict.fromkeys(inputs, "input") | {"Q": "output"},
            "connections": inputs | {"Q": [output]},
        }

    serial = SERIAL_BIT
    for index, probe in enumerate(probes):
        bits: dict[int | str, int] = {}
        if CLOCK in probe["ports"]:
            bits[probe["ports"][CLOCK]["bits"][0]] = CLOCK_BIT
        nets = [net for cell in probe["cells"].values() for net in cell["connections"].values()]
        for bit in itertools.chain(*nets, *(port["bits"] for port in probe["ports"].values())):
            if isinstance(bit, int) and bit not in bits:  # A constant is a string.
                bits[bit] = next(new_bits)
        for number, cell in enumerate(probe["cells"].values()):
            connections = {
                pin: [bits.get(bit, bit) for bit in net] for pin, net in cell["connections"].items()
            }
            cells[f"p{index}_cell{number}"] = cell | {"connections": connections, "attributes": {}}
        for name, port in probe["ports"].items():
            for bit in (bits[bit] for bit in port["bits"] if bit in bits and name != CLOCK):
                if port["direction"] == "input":
                    add_flip_flop(f"p{index}_input{bit}", serial, bit)
                    serial = bit
                else:
                    add_flip_flop(f"p{index}_output{bit}", bit, next(new_bits))
    ports = {
        name: {"direction": "input", "bits": [bit]}
        for name, bit in ((CLOCK, CLOCK_BIT), ("serial", SERIAL_BIT))
    }
    return {"attributes": {"top": 1}, "ports": ports, "cells": cells}


def capacity(family: Family, routing: Routing, part: Part, cache: Path) -> dict[str, int]:
    path = cache_path(cache, router_version(family), part)
    if not path.exists():
        empty = between_flip_flops(routing, [])
        path.write_text(route(family, part, empty, "--report"))
    sites = json.loads(path.read_text())["utilization"]
    return {
        resource: sites[site]["available"] if site in sites else 0
        for resource, site in routing.sites.items()
    }


def router_version(family: Family) -> str:
    return run(family.tool("router"), "--version").split("Version ")[1].split(")")[0]


def batches(
    family: Family, probes: Sequence[Module], limits: dict[str, int]
) -> Iterator[list[int]]:
    """The router hurries only the slowest paths, so probes of like size go together."""
    room = {resource: min(limit * FULLNESS, MOST_CELLS) for resource, limit in limits.items()}
    batch: list[int] = []
    used = dict.fromkeys(limits, 0)
    for index in sorted(range(len(probes)), key=lambda index: len(probes[index]["cells"])):
        needed = count_resources(family, probes[index])
        needed["lut"] += sum(len(port["bits"]) for port in probes[index]["ports"].values())
        if batch and any(used[name] + needed[name] > room[name] for name in room):
            yield batch
            batch, used = [], dict.fromkeys(limits, 0)
        batch.append(index)
        used = {name: used[name] + needed[name] for name in used}
    yield batch


def measurement(area: dict[str, int], paths: Sequence[TimedPath]) -> Measurement:
    def longest(from_input: bool, to_output: bool) -> int:
        return max(
            (
                path.delay
                for path in paths
                if ("_input" in path.start) == from_input and path.ends_unread == to_output
            ),
            default=0,
        )

    return Measurement(
        area=area,
        through=longest(True, True),
        from_inputs=longest(True, False),
        inner=longest(False, False),
        to_outputs=longest(False, True),
        launch=min((path.launch for path in paths if "_input" in path.start), default=0),
    )


def block_delay(timings: Path, cell: str) -> int:
    text = timings.read_text().split(f"CELL {cell}\n")[1].split("CELL ")[0]
    arcs = "".join(line for line in text.splitlines(True) if line.startswith("IOPATH"))
    return round(max(map(float, re.findall(r":([\d.]+)\s", arcs))))


def with_block_delays(measured: Measurement, latency: int, timings: Path) -> Measurement:
    """nextpnr has taken every pin of a block for a register's."""
    delay = block_delay(timings, "SB_MAC16_MUL_S_16X16_BYPASS")
    if latency == 0:
        through = measured.from_inputs + delay + measured.to_outputs
        # At worst, each further block adds the last one's result to its own.
        adder = block_delay(timings, "SB_MAC16_ADS_U_32P32_BYPASS")
        through += measured.inner + (measured.area["dsp"] - 1) * adder
        return replace(measured, through=through, from_inputs=0, to_outputs=0)
    if latency == 1:
        return replace(measured, to_outputs=measured.to_outputs + delay)
    return replace(measured, inner=max(measured.inner, measured.launch + delay))


def measure_routed(
    family: Family, routing: Routing, sources: Sequence[str], cache: Path
) -> list[Measurement]:
    probes = synthesise(family, sources, cache)
    part, version = routing.parts[0], router_version(family)
    results: dict[int, Measurement] = {}
    for batch in batches(family, probes, capacity(family, routing, part, cache)):
        design = between_flip_flops(routing, [probes[index] for index in batch])
        path = cache_path(cache, version, family.tool("router_options"), part, design)
        if not path.exists():
            print(f"{family.name}: {len(probes) - len(results)} probes to route", flush=True)
            found = longest_paths(route(family, part, design, "--sdf"), r"p\d+_(input|cell)")
            path.write_text(
                json.dumps([asdict(each) for each in found if "_input" not in each.end])
            )
        paths = [TimedPath(**each) for each in json.loads(path.read_text())]
        for position, index in enumerate(batch):
            own = [each for each in paths if each.start.startswith(f"p{position}_")]
            results[index] = measurement(count_resources(family, probes[index]), own)
    return [results[index] for index in range(len(probes))]
