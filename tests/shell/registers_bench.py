import random
import struct

import cocotb
from bench import power_up, processor, reset, test, until
from cocotb.triggers import ClockCycles

CONTROL, GLOBAL_ENABLE, ENABLE, STATUS = 0, 4, 8, 12
START, DONE, IDLE, READY, RESTART, INTERRUPT = 1, 2, 4, 8, 0x80, 0x200
RESULT, GAIN, BIAS, COUNT, TOTAL_IN, TOTAL_OUT = 0x10, 0x1C, 0x24, 0x30, 0x40, 0x48
BYTES, HALVES = 0x50, 0x60
LATE, TRIPLES = 0x1C, 0x40


async def read(bus, address, form):
    return list(struct.unpack(form, (await bus.read(address, struct.calcsize(form))).data))


async def wait_for(bus, bit):
    while not await bus.read_dword(CONTROL) & bit:
        pass


async def check_call(bus, side):
    gain, bias, total, late = (random.randrange(-(1 << n), 1 << n) for n in (7, 62, 10, 30))
    small, halves = ([random.randint(-128, 127) for _ in range(10)] for _ in range(2))
    triples = [random.getrandbits(32) for _ in range(12)]
    await bus.write(GAIN, struct.pack("b", gain))
    for index, byte in enumerate(struct.pack("q", bias)):
        await bus.write_byte(BIAS + index, byte)
    await bus.write(TOTAL_IN, struct.pack("h", total))
    await bus.write(BYTES, struct.pack("10b", *small))
    for index, half in enumerate(halves):
        await bus.write(HALVES + 2 * index, struct.pack("h", half))
    await side.write_dwords(TRIPLES, triples)
    writing = cocotb.start_soon(side.write(LATE, struct.pack("i", late)))
    assert await side.read_dwords(TRIPLES, 3) == triples[:3]
    await writing
    assert await read(bus, BIAS, "q") == [bias]
    await bus.write_dword(CONTROL, START)
    await wait_for(bus, DONE)
    assert await bus.read_dword(CONTROL) & ~INTERRUPT == IDLE
    assert await read(bus, RESULT, "q") == [bias + sum(small)]
    assert await read(bus, TOTAL_OUT, "hxxI") == [total + sum(small), 1]
    assert await bus.read_dword(TOTAL_OUT + 4) == 0
    assert await read(bus, HALVES, "10h") == [
        half + gain * byte for half, byte in zip(halves, small, strict=True)
    ]
    for low in (0, 4, 8):
        x, y = triples[low : low + 2]
        assert await read(side, TRIPLES + 4 * low, "3I") == [x, y, x ^ y ^ late & 0xFFFFFFFF]


@test
async def calls_and_reset(dut):
    bus, side = processor(dut), processor(dut, "side")
    await power_up(dut)
    await bus.write_dword(CONTROL, START | RESTART)
    await ClockCycles(dut.ap_clk, 7)
    await reset(dut)
    assert await bus.read_dwords(CONTROL, 4) == [IDLE, 0, 0, 0]
    for calls in (1, 2):
        await check_call(bus, side)
        assert await bus.read_dwords(COUNT, 2) == [calls, 1]


@test
async def interrupt(dut):
    bus, _ = processor(dut), processor(dut, "side")
    await power_up(dut)
    await bus.write_dword(ENABLE, 1)
    await bus.write_dword(CONTROL, START)
    await ClockCycles(dut.ap_clk, 100)
    assert not dut.interrupt.value
    assert await bus.read_dwords(CONTROL, 4) == [DONE | IDLE | READY, 0, 1, 1]
    await bus.write_dword(GLOBAL_ENABLE, 1)
    assert await bus.read_dword(CONTROL) == IDLE | INTERRUPT
    assert dut.interrupt.value
    await bus.write_dword(STATUS, 1)
    await bus.write_dword(ENABLE, 2)
    assert not dut.interrupt.value
    await bus.write_dword(CONTROL, START)
    await until(dut, dut.interrupt)
    assert await bus.read_dword(STATUS) == 2


@test
async def auto_restart(dut):
    bus, _ = processor(dut), processor(dut, "side")
    await power_up(dut)
    await bus.write_dword(CONTROL, START | RESTART)
    await ClockCycles(dut.ap_clk, 200)
    await bus.write_dword(CONTROL, 0)
    await wait_for(bus, IDLE)
    calls = await bus.read_dword(COUNT)
    await ClockCycles(dut.ap_clk, 100)
    assert 3 < calls == await bus.read_dword(COUNT)
