import random

from bench import PERIOD, pauses, power_up, reset, stream, test
from cocotb.triggers import ClockCycles
from cocotbext.axi import AxiStreamSink, AxiStreamSource


async def check_frames(source, sink, lengths):
    history = [0, 0]
    frames = [[random.getrandbits(16) for _ in range(length)] for length in lengths]
    for frame in frames:
        await source.send(frame)
    for frame in frames:
        history = history[-2:] + frame
        received = await sink.recv()
        assert list(received) == [
            (history[i] + 37 * history[i + 1] + word) & 0xFFFF for i, word in enumerate(frame)
        ]
    return received


@test
async def one_word_a_cycle(dut):
    source, sink = stream(AxiStreamSource, dut, "in"), stream(AxiStreamSink, dut, "out")
    await power_up(dut)
    frame = await check_frames(source, sink, [300])
    assert frame.sim_time_end - frame.sim_time_start == 299 * PERIOD


@test
async def back_pressure_and_reset(dut):
    source, sink = stream(AxiStreamSource, dut, "in"), stream(AxiStreamSink, dut, "out")
    await power_up(dut)
    sink.pause = True
    await source.send(list(range(50)))
    await ClockCycles(dut.ap_clk, 20)
    assert dut.out_TVALID.value
    await reset(dut)
    source.set_pause_generator(pauses())
    sink.set_pause_generator(pauses())
    await check_frames(source, sink, [1, 2, 300, 1, 200])
    await ClockCycles(dut.ap_clk, 100)
    assert sink.empty() and not sink.active
