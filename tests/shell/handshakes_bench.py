import random

import cocotb
from bench import WORD, collect, offer, power_up, test, until
from cocotb.triggers import ClockCycles, RisingEdge


async def pulse(dut, word):
    await ClockCycles(dut.ap_clk, random.randint(1, 5))
    dut.pulsed.value, dut.pulsed_ap_vld.value = word, 1
    await RisingEdge(dut.ap_clk)
    dut.pulsed.value, dut.pulsed_ap_vld.value = 0, 0


async def hold_until_acknowledged(dut, word):
    dut.acknowledged.value = word
    await until(dut, dut.acknowledged_ap_ack)
    dut.acknowledged.value = 0


@test
async def each_protocol_moves_its_words(dut):
    await power_up(
        dut,
        *("ap_start", "ap_continue", "pulsed_ap_vld", "shaken_ap_vld", "queued_empty_n"),
        "until_acknowledged_ap_ack",
    )
    calls = [[random.getrandbits(31) for _ in range(4)] for _ in range(40)]
    for port, ports in (
        (2, (dut.shaken, dut.shaken_ap_vld, dut.shaken_ap_ack)),
        (3, (dut.queued_dout, dut.queued_empty_n, dut.queued_read)),
    ):
        cocotb.start_soon(offer(dut, [words[port] for words in calls], *ports))
    sums = collect(dut, dut.shaken_out, dut.shaken_out_ap_vld, dut.shaken_out_ap_ack)
    differences = collect(
        dut, dut.queued_out_din, dut.queued_out_write, dut.queued_out_full_n, is_fifo=True
    )
    many = collect(dut, dut.many, dut.many_ap_vld, dut.many_ap_ack)
    for pulsed, acknowledged, shaken, queued in calls:
        cocotb.start_soon(pulse(dut, pulsed))
        await ClockCycles(dut.ap_clk, random.randint(1, 5))
        cocotb.start_soon(hold_until_acknowledged(dut, acknowledged))
        dut.ap_start.value = 1
        await RisingEdge(dut.ap_clk)
        while dut.until_acknowledged.value != acknowledged + 1 or random.random() < 0.7:
            assert not dut.ap_done.value
            await RisingEdge(dut.ap_clk)
        dut.until_acknowledged_ap_ack.value = 1
        await until(dut, dut.ap_ready)
        dut.ap_start.value = dut.until_acknowledged_ap_ack.value = 0
        assert (sums, differences) == ([shaken + queued], [(queued - pulsed) & WORD])
        assert many == [pulsed + index for index in range(shaken & 7)]
        for words in (sums, differences, many):
            words.clear()
        for continues in [0] * random.randint(0, 3) + [1]:
            dut.ap_continue.value = continues
            await RisingEdge(dut.ap_clk)
            assert dut.ap_done.value and not dut.ap_ready.value
            assert (dut.ap_return.value, dut.held.value) == (shaken ^ queued, pulsed ^ acknowledged)
        dut.ap_continue.value = 0
