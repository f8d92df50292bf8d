"""Runs scale.v as a processor would, with cocotbext-axi's models of a master and a memory."""

import random
import re
import struct
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiBus, AxiLiteBus, AxiLiteMaster, AxiRam

HEADER = Path("xscale_hw.h").read_text()
OFFSETS = {name: int(value, 16) for name, value in re.findall(r"_ADDR_(\w+) (\w+)", HEADER)}
SAMPLES, SCALED, COUNT, GAIN = 0x0F80, 0x8004, 300, -77


@cocotb.test(timeout_time=50, timeout_unit="us")
async def scales_a_buffer(dut):
    clocking = {"clock": dut.ap_clk, "reset": dut.ap_rst_n, "reset_active_level": False}
    processor = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi_control"), **clocking)
    memory = AxiRam(AxiBus.from_prefix(dut, "m_axi_gmem"), size=1 << 16, **clocking)
    dut.ap_rst_n.value = 0
    cocotb.start_soon(Clock(dut.ap_clk, 10, "ns").start(start_high=False))
    await ClockCycles(dut.ap_clk, 2)
    dut.ap_rst_n.value = 1
    await RisingEdge(dut.ap_clk)

    samples = [random.randint(-(10**9), 10**9) for _ in range(COUNT)]
    memory.write(SAMPLES, struct.pack(f"<{COUNT}i", *samples))
    await processor.write_qword(OFFSETS["SAMPLES_DATA"], SAMPLES)
    await processor.write_qword(OFFSETS["SCALED_DATA"], SCALED)
    await processor.write_dword(OFFSETS["COUNT_DATA"], COUNT)
    await processor.write_dword(OFFSETS["GAIN_DATA"], GAIN & 0xFFFF)
    await processor.write_dword(OFFSETS["GIE"], 1)
    await processor.write_dword(OFFSETS["IER"], 1)
    await processor.write_dword(OFFSETS["AP_CTRL"], 1)
    await RisingEdge(dut.interrupt)

    expected = [sample * GAIN >> 8 for sample in samples]
    assert memory.read(SCALED, 4 * COUNT) == struct.pack(f"<{COUNT}i", *expected)
    assert await processor.read_dword(OFFSETS["AP_RETURN"]) == max(expected)
