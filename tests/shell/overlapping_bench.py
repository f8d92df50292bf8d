import random

import cocotb
from bench import WORD, collect, now, offer, power_up, test
from cocotb.triggers import ClockCycles, RisingEdge

CALLS = 300


async def run_calls(dut, stalls):
    """Returns the cycles from the first result to the last."""
    await power_up(dut, "ap_start", "left_ap_vld", "right_empty_n")
    lefts, rights = ([random.getrandbits(32) for _ in range(CALLS)] for _ in range(2))
    cocotb.start_soon(offer(dut, lefts, dut.left, dut.left_ap_vld, dut.left_ap_ack, stalls))
    cocotb.start_soon(offer(dut, rights, dut.right_dout, dut.right_empty_n, dut.right_read, stalls))
    sums = collect(dut, dut.sum, dut.sum_ap_vld, dut.sum_ap_ack, stalls)
    products = collect(dut, dut.product_din, dut.product_write, dut.product_full_n, stalls, True)
    results = collect(dut, dut.ap_return, dut.ap_done, dut.ap_continue, stalls)
    dut.ap_start.value = 1
    started, first = 0, None
    while len(results) < CALLS:
        await RisingEdge(dut.ap_clk)
        started += int(dut.ap_ready.value)
        dut.ap_start.value = started < CALLS
        assert len(results) <= min(len(sums), len(products))
        first = first or (now() if results else None)
    cycles = now() - first
    await ClockCycles(dut.ap_clk, 10)
    assert dut.ap_idle.value
    pairs = list(zip(lefts, rights, strict=True))
    assert results == [left ^ right for left, right in pairs]
    assert sums == [(left + right) & WORD for left, right in pairs]
    assert products == [left * right * left & WORD for left, right in pairs]
    return cycles


@test
async def one_call_a_cycle(dut):
    assert await run_calls(dut, stalls=False) == CALLS - 1


@test
async def back_pressure(dut):
    await run_calls(dut, stalls=True)
