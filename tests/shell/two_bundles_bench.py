from bench import copy, delay_answers, memory, power_up, stall_channels, test


@test
async def bandwidth(dut):
    source, sink = memory(dut, "source"), memory(dut, "sink")
    delay_answers(dut, source, 60)
    delay_answers(dut, sink, 60)
    await power_up(dut, "ap_start")
    cycles = await copy(dut, source, sink, 8, 4096)
    print(f"4096 words in {cycles} cycles")
    assert 4096 + 120 < cycles <= 4096 / 0.9


@test
async def full_buffers(dut):
    source, sink = memory(dut, "source"), stall_channels(memory(dut, "sink"))
    await power_up(dut, "ap_start")
    await copy(dut, source, sink, 8, 1000)
