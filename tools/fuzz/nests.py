"""Affine loop nests for --style systolic. Data is unsigned and each index is in bounds."""

from random import Random

LENGTH = 96
SIDE = 7  # counters stay below it
INPUTS = ["p", "q", "r"]


class Nests:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.counters: list[str] = []
        # A tame program is one nest that accumulates, and most of those become arrays.
        self.is_tame = random.random() < 0.5
        self.written = ["a"] if self.is_tame else random.choice([["a"], ["a", "b"], ["a", "own"]])

    def coordinate(self) -> str:
        """Below SIDE + 1."""
        random = self.random
        if not self.counters or random.random() < 0.08:
            return str(random.randrange(SIDE))
        name = random.choice(self.counters)
        return random.choice([name] * 6 + [f"({name} + 1)", f"({SIDE} - {name})"])

    def index(self) -> str:
        random = self.random
        first, second = self.coordinate(), self.coordinate()
        choices = [
            first,
            f"{first} + {second}",
            *[f"{first} * {random.choice([8, 9])} + {second}"] * 3,
        ]
        if not self.is_tame and random.random() < 0.2:
            choices = [
                f"2 * {first} + 1",
                f"{first} / 2",
                f"({first} + {second}) % 3",
                f"{first} ^ 1",
            ]
        return random.choice(choices)

    def condition(self) -> str:
        random = self.random
        affine = f"{self.coordinate()} {random.choice(['<', '<=', '==', '!='])} {self.coordinate()}"
        by_data = f"{self.value(1)} % 4 < 2"
        return random.choice(
            [affine, affine, by_data, f"{affine} && {by_data}", f"{affine} || {by_data}"]
        )

    def value(self, depth: int) -> str:
        random = self.random
        if depth > 0:
            left, right = self.value(depth - 1), self.value(random.randrange(depth))
            if depth > 1 and random.random() < 0.2:
                return f"({self.condition()} ? {left} : {right})"
            return f"({left} {random.choice('+-^**')} {right})"
        if random.random() < 0.25:
            scalars = ["n", "3u"] + ["x", "y"] * 2 * (not self.is_tame)
            return random.choice(scalars + [f"(unsigned){name}" for name in self.counters])
        arrays = INPUTS * 2 + ["table"] + self.written * 3 * (not self.is_tame)
        return f"(unsigned){random.choice(arrays)}[{self.index()}]"

    def open_loop(self) -> str:
        random = self.random
        name = "ijk"[len(self.counters)]
        first, end = str(random.choice([0, 0, 0, 1])), str(random.randint(3, SIDE))
        if self.counters and random.random() < 0.25:
            outer = random.choice(self.counters)
            first, end = random.choice(
                [(first, outer), (first, f"{outer} + 1"), (f"{outer} + 1", end)]
            )
        self.counters.append(name)
        if random.random() < 0.15:
            return f"for (int {name} = {end} - 1; {name} >= {first}; {name}--) {{"
        kind = random.choice(["int"] * 4 + ["unsigned", "unsigned char", "long"])
        step = 2 if random.random() < 0.08 else 1
        return f"for ({kind} {name} = {first}; {name} < {end}; {name} += {step}) {{"

    def statement(self) -> list[str]:
        random = self.random
        if random.random() < (0.85, 0.55, 0.25, 0)[len(self.counters)]:
            lines = [self.open_loop(), *self.statements(random.randint(1, 2)), "}"]
            self.counters.pop()
            return lines
        word = f"{random.choice(self.written)}[{self.index()}]"
        target = random.choice("xy") if random.random() < 0.3 else word
        update = (
            f"{target} {random.choice(['=', '+=', '+=', '^='])} {self.value(random.randint(0, 2))};"
        )
        return [f"if ({self.condition()})", update] if random.random() < 0.2 else [update]

    def statements(self, count: int) -> list[str]:
        return [line for _ in range(count) for line in self.statement()]

    def accumulation(self) -> list[str]:
        random = self.random
        outer = [self.open_loop() for _ in range(random.randint(1, 2))]
        word = f"a[{' * 9 + '.join(self.counters)}]"
        first = random.choice(["0", word, self.value(0)])
        last = random.choice(["x", "x", "x >> 3", f"x + {self.value(0)}"])
        inner = self.open_loop()
        term = self.value(random.randint(1, 2))
        if random.random() < 0.3:
            body = [inner, f"{word} += {term};", "}"]
        else:
            body = [
                f"x = {first};",
                inner,
                f"x = x {random.choice(['+', '+', '* 3 ^'])} {term};",
                "}",
            ]
            body.append(f"{word} = {last};")
        return [*outer, *body, "}" * len(outer)]

    def source(self) -> str:
        random = self.random
        table = ", ".join(str(random.randrange(256)) for _ in range(LENGTH))
        has_result = not self.is_tame and random.random() < 0.5
        lines = [
            f"static const unsigned char table[{LENGTH}] = {{{table}}};",
            "unsigned" if has_result else "void",
            f"top(unsigned a[{LENGTH}], unsigned short b[{LENGTH}], const short p[{LENGTH}],",
            f"    const unsigned char q[{LENGTH}], const unsigned r[{LENGTH}],",
            "    unsigned n) {",
            f"unsigned x = n, y = 1, own[{LENGTH}];",
            f"for (int i = 0; i < {LENGTH}; i++) own[i] = (unsigned)i;",
        ]
        if self.is_tame:
            lines += self.accumulation()
        else:
            lines += [*self.statements(random.randint(1, 2)), f"a[{LENGTH - 1}] = own[1] + y;"]
        return "\n".join([*lines, *["return x;"] * has_result, "}", ""])

    def options(self) -> list[str]:
        shape = f"{self.random.randint(1, 4)}x{self.random.randint(1, 4)}"
        return ["--style", "systolic", *["--array", shape] * (self.random.random() < 0.7)]
