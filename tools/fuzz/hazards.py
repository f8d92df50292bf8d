"""Loops whose accesses of a few small arrays often meet, with slow arithmetic between them."""

from random import Random

LENGTH = 16
BINDINGS = [
    "type=ram_1p impl=bram",
    "type=ram_t2p impl=bram",
    "type=ram_s2p impl=bram latency=2",
    "type=ram_2p impl=lutram",
]
PORTS = ["storage_type=ram_1p", "latency=2", "storage_type=ram_1p latency=3"]


class Hazards:
    calls = 12

    def __init__(self, random: Random) -> None:
        self.random = random
        self.arrays = random.choice([["a"], ["a", "b"], ["a", "own"], ["a", "b", "own"]])
        self.counters: list[str] = []

    def index(self, depth: int) -> str:
        """Counters stay below 6, so sums of them are in bounds."""
        random = self.random
        choices = [str(random.randrange(LENGTH)), f"{self.value(depth - 1)} % {LENGTH}"]
        if self.counters:
            inner, any_one = self.counters[-1], random.choice(self.counters)
            choices += [inner, inner, f"{inner} + {random.randint(1, 3)}", f"2 * {inner} + 1"]
            choices += [any_one, f"{any_one} + {inner}", f"5 - {inner}", f"key[{inner}] % 4"]
        return random.choice(choices)

    def word(self, depth: int) -> str:
        return f"{self.random.choice(self.arrays)}[{self.index(depth)}]"

    def value(self, depth: int) -> str:
        random = self.random
        if depth <= 0:
            return random.choice(["x", "y", "n", *self.counters])
        if random.random() < 0.5:
            return self.word(depth)
        left, right = self.value(depth - 1), self.value(depth - 1)
        operation = random.choice("++^**/")
        if operation == "/":
            return f"({left} % 256 / ({right} % 8 + 1))"
        return f"({left} {operation} {right})"

    def loop(self) -> list[str]:
        counter = "ijk"[len(self.counters)]
        bound = self.random.choice(["6", "6", "2", "n % 7", "n % 3"])
        self.counters.append(counter)
        body = self.statements(self.random.randint(1, 3))
        self.counters.pop()
        head = f"for (unsigned {counter} = 0; {counter} < {bound}; {counter}++) {{"
        return [head, *["#pragma HLS UNROLL off"] * (self.random.random() < 0.85), *body, "}"]

    def statement(self) -> list[str]:
        random = self.random
        if random.random() < (0.75, 0.25, 0.05, 0)[len(self.counters)]:
            return self.loop()
        target = random.choice("xy") if random.random() < 0.25 else self.word(2)
        update = f"{target} {random.choice(['=', '+=', '^='])} {self.value(random.randint(0, 2))};"
        return [f"if ({self.value(1)} % 4) {{", update, "}"] if random.random() < 0.3 else [update]

    def statements(self, count: int) -> list[str]:
        return [line for _ in range(count) for line in self.statement()]

    def source(self) -> str:
        random = self.random
        lines = [
            f"unsigned top(unsigned a[{LENGTH}], unsigned b[{LENGTH}], const unsigned key[6],",
            "             unsigned n) {",
            f"static unsigned own[{LENGTH}];",
            "unsigned x = n, y = 1;",
        ]
        if random.random() < 0.3:
            lines.append(f"#pragma HLS INTERFACE ap_memory port=a {random.choice(PORTS)}")
        if random.random() < 0.6:
            lines.append(f"#pragma HLS BIND_STORAGE variable=own {random.choice(BINDINGS)}")
        lines += self.statements(random.randint(2, 4))
        return "\n".join([*lines, f"return x + y + own[n % {LENGTH}];", "}", ""])
