"""What the cocotb benches share. cocotb seeds `random`."""

import logging
import random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotb.utils import get_sim_time
from cocotbext.axi import AxiBus, AxiLiteBus, AxiLiteMaster, AxiRam, AxiStreamBus

PERIOD = 2
WORD = 0xFFFFFFFF
test = cocotb.test(timeout_time=40000 * PERIOD)


def now():
    return get_sim_time() // PERIOD


async def reset(dut):
    port, active = (dut.ap_rst_n, 0) if hasattr(dut, "ap_rst_n") else (dut.ap_rst, 1)
    port.value = active
    await ClockCycles(dut.ap_clk, 2)
    for signal in dut:
        if signal._name.endswith(("_TVALID", "_AWVALID", "_WVALID", "_ARVALID", "_RVALID")):
            assert not signal.value, f"{signal._name} is high in reset"
    port.value = 1 - active
    await RisingEdge(dut.ap_clk)


async def power_up(dut, *low_inputs):
    logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.ERROR)
    for name in low_inputs:
        getattr(dut, name).value = 0
    await cocotb.start(Clock(dut.ap_clk, PERIOD).start(start_high=False))
    await reset(dut)


def pauses():
    """Mostly short, and now and then long enough to fill any buffer."""
    while True:
        yield from [False] * random.randint(1, 8)
        yield from [True] * random.choice([0, 1, 2, 3] * 12 + [90])


def stall_channels(model):
    for side in (model.write_if, model.read_if):
        for name in ("aw", "w", "b", "ar", "r"):
            if channel := getattr(side, f"{name}_channel", None):
                channel.set_pause_generator(pauses())
    return model


def stream(kind, dut, name):
    bus = AxiStreamBus.from_prefix(dut, name)
    return kind(bus, dut.ap_clk, dut.ap_rst_n, False, byte_lanes=1)


def processor(dut, bundle="control"):
    bus = AxiLiteBus.from_prefix(dut, f"s_axi_{bundle}")
    return stall_channels(AxiLiteMaster(bus, dut.ap_clk, dut.ap_rst_n, False))


def memory(dut, bundle="gmem", **options):
    """The model itself fails a burst that crosses 4 KB, or has its WLAST in the wrong place."""
    bus = AxiBus.from_prefix(dut, f"m_axi_{bundle}")
    return AxiRam(bus, dut.ap_clk, dut.ap_rst_n, False, size=1 << 48, **options)


def delay_answers(dut, ram, cycles):
    """Each beat that is read and each write response comes so much later, at the full rate."""
    for channel in (ram.read_if.r_channel, ram.write_if.b_channel):
        channel.queue_occupancy_limit = -1

        async def deliver(item, channel=channel):
            await cocotb.triggers.Timer(cycles * PERIOD)
            channel.send_nowait(item)

        async def send(item, deliver=deliver):
            await cocotb.start(deliver(item))
            await RisingEdge(dut.ap_clk)

        channel.send = send


async def until(dut, signal):
    await RisingEdge(dut.ap_clk)
    while not signal.value:
        await RisingEdge(dut.ap_clk)


async def call(dut, **inputs):
    """Returns the cycles from ap_start to ap_done. A call that follows at once is back to back."""
    for name, value in inputs.items():
        getattr(dut, name).value = value
    dut.ap_start.value = 1
    began = now()
    await until(dut, dut.ap_done)
    assert dut.ap_ready.value
    dut.ap_start.value = 0
    return now() - began


async def copy(dut, source, sink, size, count):
    """Between buffers that lie across pages, and across a carry into bit 32. Returns the cycles."""
    start = (1 << 32) - size * random.randint(1, 40)
    end = 0x1234_5678_9000 - size * random.randint(1, 40)
    data, guard = random.randbytes(size * count), random.randbytes(16)
    source.write(start, data)
    sink.write(end - 16, guard + bytes(len(data)) + guard)
    cycles = await call(dut, to=end, count=count, **{"from": start})
    assert sink.read(end - 16, len(data) + 32) == guard + data + guard
    return cycles


async def offer(dut, words, data, valid, ready, stalls=True):
    for word in words:
        while stalls and random.random() < 0.4:
            data.value = random.getrandbits(len(data))
            await RisingEdge(dut.ap_clk)
        data.value, valid.value = word, 1
        await until(dut, ready)
        valid.value = 0


def collect(dut, data, valid, ready, stalls=True, is_fifo=False):
    """A list that grows by each word taken. A word that is offered must stay until it is."""
    words = []

    async def take():
        offered = None
        for pause in pauses():
            ready.value = not (pause and stalls)
            await RisingEdge(dut.ap_clk)
            assert offered is None or (valid.value and data.value == offered)
            offered = int(data.value) if valid.value else None
            if valid.value and ready.value:
                words.append(offered)
                offered = None
            assert not is_fifo or offered is None

    cocotb.start_soon(take())
    return words
