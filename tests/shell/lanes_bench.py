import random

from bench import call, memory, power_up, stall_channels, test


@test
async def narrow_elements_share_a_bus(dut):
    ram = stall_channels(memory(dut))
    await power_up(dut, "ap_start")
    expected = bytearray(random.randbytes(0x7000))
    ram.write(0, expected)

    def put(address, size, value, adds=False):
        value += adds * int.from_bytes(expected[address : address + size], "little")
        expected[address : address + size] = (value % 256**size).to_bytes(size, "little")

    for count in (1, 3, 8, 41, 200, 0, 77):
        keys, counts, halves, wide, backwards = (
            page * 0x1000 - size * random.randint(-9, 9)
            for page, size in ((1, 1), (2, 4), (3, 2), (4, 8), (6, 1))
        )
        for index, key in enumerate(expected[keys : keys + count]):
            put(halves + 2 * index, 2, key, adds=True)
            put(wide + 16 * index, 8, key * 0x0101010101010101)
            put(backwards - index, 1, key)
            put(counts + 4 * (key % 4), 4, index < count // 8, adds=True)
        await call(
            dut, keys=keys, counts=counts, halves=halves, wide=wide, reversed=backwards, count=count
        )
        assert ram.read(0, len(expected)) == expected
