import random

from bench import call, pauses, power_up, stream, test
from cocotb.triggers import ReadWrite
from cocotbext.axi import AxiStreamSink, AxiStreamSource


@test
async def last_word_of_each_call_is_marked(dut):
    counts, words = (stream(AxiStreamSource, dut, name) for name in ("count", "in"))
    frames, lengths = (stream(AxiStreamSink, dut, name) for name in ("out", "kept"))
    for model in (counts, words, frames, lengths):
        model.set_pause_generator(pauses())
    await power_up(dut, "ap_start")
    calls = [[random.getrandbits(32) for _ in range(n)] for n in (5, 0, 64, 1, 1, 2, 30, 0, 9)]
    for given in calls:
        await counts.send([len(given)])
        if given:
            await words.send(given)
    for given in calls:
        await call(dut)
        await ReadWrite()
        kept = [word for word in given if word & 3]
        assert list(lengths.recv_nowait()) == [len(kept)]
        assert not kept or list(frames.recv_nowait()) == kept
        assert frames.empty() and lengths.empty()
