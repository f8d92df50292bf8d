"""Finds the longest paths between registers in the delay file (SDF) that nextpnr writes."""

import re
from collections import defaultdict
from dataclasses import dataclass
from graphlib import TopologicalSorter

SLOWEST = r"\(-?\d+:-?\d+:(-?\d+)\)"  # of the three corners
CLOCK_PINS = r"[RW]?CLK[AB]?|WCK"

Pin = tuple[str, str]  # a cell and a port


@dataclass(frozen=True)
class Path:
    start: str  # a group of cells
    end: str  # a cell
    ends_unread: bool  # at a register that drives nothing
    launch: int  # the part of the delay from the clock to the first register's output
    delay: int  # picoseconds, with the last register's setup time


def longest_paths(text: str, group: str) -> list[Path]:
    """One path to each clocked pin from each group: the cells whose names begin with one match."""
    drivers: dict[Pin, list[tuple[Pin, int]]] = defaultdict(list)
    arrivals: dict[Pin, dict[str, tuple[int, int]]] = defaultdict(dict)
    setups: dict[Pin, int] = {}
    read_cells = set()
    for source, output, sink, port, delay in re.findall(
        rf"INTERCONNECT (\S+)/(\S+) (\S+)/(\S+) {SLOWEST}", text
    ):
        drivers[sink, port].append(((source, output), int(delay)))
        read_cells.add(source)
    for entry in text.split("(INSTANCE ")[1:]:
        cell = entry[: entry.index(")")]
        for port, output, delay in re.findall(rf"IOPATH (\S+) (\S+) {SLOWEST}", entry):
            if not re.fullmatch(CLOCK_PINS, port):
                drivers[cell, output].append(((cell, port), int(delay)))
            elif start := re.match(group, cell):
                arrivals[cell, output][start[0]] = (int(delay), int(delay))
        for port, delay in re.findall(rf"SETUPHOLD \(posedge (\S+)\) \(.*?\) {SLOWEST}", entry):
            setups[cell, port] = int(delay)
    graph = {pin: [driver for driver, _ in arcs] for pin, arcs in drivers.items()}
    for pin in TopologicalSorter(graph).static_order():
        for driver, wire in drivers[pin]:
            for name, (time, launch) in arrivals[driver].items():
                arrivals[pin][name] = max(arrivals[pin].get(name, (0, 0)), (time + wire, launch))
    return [
        Path(name, cell, cell not in read_cells, launch, time + setup)
        for (cell, port), setup in setups.items()
        for name, (time, launch) in arrivals[cell, port].items()
    ]
