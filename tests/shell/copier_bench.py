import cocotb
from bench import call, copy, delay_answers, memory, power_up, reset, stall_channels, test
from cocotb.triggers import ClockCycles


@test
async def bandwidth(dut):
    ram = memory(dut)
    delay_answers(dut, ram, 60)
    await power_up(dut, "ap_start")
    cycles = await copy(dut, ram, ram, 4, 4096)
    print(f"4096 words in {cycles} cycles")
    assert 4096 + 120 < cycles <= 4096 / 0.9


@test
async def back_pressure_and_reset(dut):
    ram = stall_channels(memory(dut))
    await power_up(dut, "ap_start")
    broken = cocotb.start_soon(call(dut, to=0x8000, count=1000, **{"from": 0}))
    await ClockCycles(dut.ap_clk, 200)
    broken.kill()
    dut.ap_start.value = 0
    await reset(dut)
    for count in (300, 0, 1, 2, 15, 16, 17, 33, 200):
        await copy(dut, ram, ram, 4, count)
