"""Measures technology libraries with Yosys and nextpnr, and writes them into this folder."""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import mean

from families import FAMILIES, Family, Routing
from probes import Probe, all_probes
from routing import capacity, measure_routed, router_version, with_block_delays
from synthesis import Measurement, measure_cells, run

FOLDER = Path(__file__).resolve().parent

Delays = dict[str, int]


def cell_delays(probe: Probe, measured: Measurement, register: Measurement) -> Delays:
    """A library's delays leave out a register's own, which the logic budget has paid already."""
    setup, clock_to_output = register.from_inputs, register.to_outputs
    if probe.latency:
        return {
            "delay": measured.from_inputs - setup,
            "inner": measured.inner - setup - clock_to_output if probe.latency > 1 else 0,
            "output": measured.to_outputs - clock_to_output,
        }
    if measured.to_outputs:  # A RAM in LUTs, whose word may change just after the clock.
        return {"delay": max(measured.from_inputs, measured.through - clock_to_output)}
    return {"delay": measured.through}


def routed_delays(probe: Probe, measured: Measurement, register: Measurement) -> Delays:
    """Each delay has the wires that lead into its cells, so the delays of a chain add up."""
    if probe.table == "register":
        return {}
    if probe.latency:
        return {
            "delay": measured.from_inputs - register.launch,
            "inner": measured.inner - register.launch if probe.latency > 1 else 0,
            "output": measured.to_outputs - register.to_outputs,
        }
    longest = max(measured.through, measured.from_inputs, measured.to_outputs)
    return {"delay": longest - register.launch}


def level_out(series: list[Delays]) -> None:
    """Where chance in placement makes a larger operator faster, neighbours take their mean."""
    pools: list[list[int]] = []
    for delays in series:
        pools.append([delays["delay"]])
        while len(pools) > 1 and mean(pools[-2]) > mean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    levels = [round(mean(pool)) for pool in pools for _ in pool]
    for delays, level in zip(series, levels, strict=True):
        delays["delay"] = level


def time_cells(
    family: Family, probes: list[Probe], cache: Path
) -> tuple[list[Measurement], list[Delays], int]:
    results = measure_cells(family, [probe.source for probe in probes], cache)
    register = results[0]
    delays = [cell_delays(*pair, register) for pair in zip(probes, results, strict=True)]
    return results, delays, register.from_inputs + register.to_outputs


def time_routed(
    family: Family, routing: Routing, probes: list[Probe], cache: Path
) -> tuple[list[Measurement], list[Delays], int]:
    results = measure_routed(family, routing, [probe.source for probe in probes], cache)
    if timings := routing.block_timings:
        results = [
            with_block_delays(measured, probe.latency, timings)
            if measured.area["dsp"]
            else measured
            for probe, measured in zip(probes, results, strict=True)
        ]
    register = results[0]
    delays = [routed_delays(*pair, register) for pair in zip(probes, results, strict=True)]
    series = defaultdict(list)
    for probe, own in zip(probes, delays, strict=True):
        if not probe.latency:
            series[probe.table, probe.keys[:-1]].append(own)
    for each in series.values():
        level_out(each)
    return results, delays, register.launch


def row(words: list[object], fields: dict[str, float] | Delays) -> str:
    values = [f"{name}={value:g}" for name, value in fields.items() if value > 0]
    return " ".join([*map(str, words), *values])


def probe_row(probe: Probe, measured: Measurement, delays: Delays) -> str:
    area = {resource: amount / probe.copies for resource, amount in measured.area.items()}
    return row([probe.table, *probe.keys], {**area, "latency": probe.latency, **delays})


def device_lines(family: Family, routing: Routing, cache: Path) -> list[str]:
    lines = []
    for part in routing.parts:
        fields: dict[str, object] = {"library": part.library}
        if not part.library:
            sizes = capacity(family, routing, part, cache)
            fields = {**sizes, "router": part.router_name, "package": part.package}
        lines.append(" ".join(["device", part.name, *(f"{n}={v}" for n, v in fields.items())]))
    return lines


def library_text(family: Family, cache: Path) -> str:
    probes = all_probes(family)  # the register comes first
    tools = run("yosys", "-V").strip()
    settings = list(family.settings)
    if family.routing:
        results, delays, register_delay = time_routed(family, family.routing, probes, cache)
        tools += f" and {family.tool('router')} {router_version(family)}"
        settings += device_lines(family, family.routing, cache)
    else:
        results, delays, register_delay = time_cells(family, probes, cache)
    rows = sorted(zip(probes, results, delays, strict=True), key=lambda each: each[0].table)
    lines = [
        "weft-library 1",
        f"# Written by `make techlib` with {tools}. See docs/techlib.md.",
        f"name {family.name}",
        f"family {family.tool_family}",
        *settings,
        f"register_delay {register_delay}",
    ]
    if family.dsp_widths:
        lines.append(f"dsp_widths {family.dsp_widths[0]} {family.dsp_widths[1]}")
    blocks = [own for probe, _, own in rows if probe.table == "block_ram"]
    external = {name: round(mean(own[name] for own in blocks)) for name in ("delay", "output")}
    external["delay"] = family.external_ram_setup or external["delay"]
    lines.append(row(["external_ram"], {"latency": 1, **external}))
    lines += [probe_row(*each) for each in rows]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--family", choices=FAMILIES, help="measure only this one")
    parser.add_argument("--cache", type=Path, default=FOLDER.parent / "build" / "techlib-cache")
    options = parser.parse_args()
    for name in [options.family] if options.family else FAMILIES:
        (FOLDER / name).write_text(library_text(FAMILIES[name], options.cache))


if __name__ == "__main__":
    main()
