from bench import power_up, processor, test

CONTROL, RESULT, STEP = 0, 0x10, 0x18
START, DONE, CONTINUE = 1, 2, 0x10


@test
async def result_waits_for_continue(dut):
    bus = processor(dut)
    await power_up(dut)
    for step in (5, 7):
        await bus.write_dword(STEP, step)
        await bus.write_dword(CONTROL, START)
    await bus.write_dword(STEP, 100)
    for total, more in ((5, DONE), (12, 0)):
        for _ in range(2):
            assert await bus.read_dword(CONTROL) & DONE
            assert await bus.read_dword(RESULT) == total
        await bus.write_dword(CONTROL, CONTINUE)
        await bus.read_dword(STEP)
        assert await bus.read_dword(CONTROL) & DONE == more
