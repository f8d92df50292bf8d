"""Kernels whose arguments are streams, arrays behind an AXI master, or slow and narrow RAMs."""

from random import Random

from .expressions import Type
from .kernels import Kernel, Lines
from .scope import Array

BUS_WIDTHS = [8, 16, 32, 64]


class BusKernel(Kernel):
    calls = 10

    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.types = [
            kind if kind.width in BUS_WIDTHS else Type(random.choice(BUS_WIDTHS), kind.is_signed)
            for kind in self.types
        ]
        self.pragmas: Lines = []

    def attachment(self) -> str:
        latency = f"latency={self.random.choice([1, 2, 3, 40 if self.chance(0.2) else 4])}"
        if self.chance(0.6):
            return f"m_axi bundle=bus{self.random.randint(0, 1)} {latency * self.chance(0.4)}"
        ports = self.random.choice(["ram_1p", "ram_t2p"])
        return f"ap_memory storage_type={ports} latency={self.random.randint(1, 3)}"

    def array_parameters(self) -> list[Array]:
        arrays = super().array_parameters()
        self.pragmas = [
            f"#pragma HLS INTERFACE {self.attachment()} port={array.name}"
            for array in arrays
            if self.chance(0.8)
        ]
        return arrays

    def declarations(self) -> Lines:
        return self.pragmas + super().declarations()


class StreamKernel(Kernel):
    calls = 10
    most_iterations = 80  # so that the inputs do not run dry

    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.sources = [self.name("from") for _ in range(random.randint(1, 2))]
        self.sinks = [self.name("to") for _ in range(random.randint(1, 2))]
        self.kinds += [self.receive, self.send, self.relay, self.relay]
        self.kinds += [self.attempt] * self.chance(0.2)

    def receive(self) -> Lines:
        return [f"{self.place()} = weft_read({self.random.choice(self.sources)});"]

    def send(self) -> Lines:
        return [f"weft_write({self.random.choice(self.sinks)}, {self.expression(2)});"]

    def relay(self) -> Lines:
        return self.loop(lambda: self.receive() + self.statements(1) + self.send())

    def attempt(self) -> Lines:
        source, sink = self.sources[-1], self.random.choice(self.sinks)
        return self.random.choice(
            [
                [f"if (!weft_empty({source})) {self.receive()[0]}"],
                [f"{self.place()} = weft_try_write({sink}, {self.leaf()});"],
            ]
        )

    def parameters(self) -> Lines:
        streams = [f"WEFT_STREAM({self.any_type()}) *{name}" for name in self.sources + self.sinks]
        return super().parameters() + streams

    def body(self) -> Lines:
        return self.relay() + super().body()

    def source(self) -> str:
        return "#include <weft/stream.h>\n" + super().source()


class PipelinedKernel(StreamKernel):
    """Its calls overlap, so it has no array among its arguments."""

    calls = 30
    most_iterations = 4

    def array_parameters(self) -> list[Array]:
        array = self.new_array("state", True)
        self.state = f"static {array};"
        return []

    def declarations(self) -> Lines:
        pragma = f"#pragma HLS PIPELINE II={self.random.choice([1, 1, 2, 3])}"
        return [pragma, self.state, *super().declarations()]
