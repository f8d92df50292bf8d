"""Measures technology libraries with Yosys and writes them into this folder."""

import argparse
from pathlib import Path

from families import FAMILIES, Family
from probes import Probe, all_probes
from synthesis import Measurement, measure, yosys

FOLDER = Path(__file__).resolve().parent


def delays(probe: Probe, measured: Measurement, register: Measurement) -> dict[str, int]:
    """A library's delays leave out a register's own, which the logic budget has paid already."""
    setup, clock_to_output = register.from_inputs, register.to_outputs
    if probe.latency:
        return {
            "latency": probe.latency,
            "delay": measured.from_inputs - setup,
            "inner": measured.longest - setup - clock_to_output if probe.latency > 1 else 0,
            "output": measured.to_outputs - clock_to_output,
        }
    if measured.to_outputs:  # A RAM in LUTs, whose word may change just after the clock.
        return {"delay": max(measured.from_inputs, measured.longest - clock_to_output)}
    return {"delay": measured.longest}


def row(probe: Probe, measured: Measurement, register: Measurement) -> str:
    area = {resource: amount / probe.copies for resource, amount in measured.area.items()}
    fields = {**area, **delays(probe, measured, register)}
    values = [f"{name}={value:g}" for name, value in fields.items() if value > 0]
    return " ".join([probe.table, *map(str, probe.keys), *values])


def library_text(family: Family, cache: Path) -> str:
    probes = all_probes(family)
    results = measure(family, [probe.source for probe in probes], cache)
    pairs = sorted(zip(probes, results, strict=True), key=lambda pair: pair[0].table)
    register = next(measured for probe, measured in pairs if probe.table == "register")
    ram = next(measured for probe, measured in pairs if probe.table == "block_ram")
    lines = [
        "weft-library 1",
        f"# Written by `make techlib` with {yosys('-V').strip()}. See docs/techlib.md.",
        f"name {family.name}",
        f"family {family.name}",
        *family.settings,
        f"register_delay {register.from_inputs + register.to_outputs}",
    ]
    if family.dsp_widths:
        lines.append(f"dsp_widths {family.dsp_widths[0]} {family.dsp_widths[1]}")
    lines.append(
        f"external_ram latency=1 delay={family.external_ram_setup - register.from_inputs}"
        f" output={ram.to_outputs - register.to_outputs}"
    )
    lines += [row(probe, measured, register) for probe, measured in pairs]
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
