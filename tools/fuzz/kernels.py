"""Random loop nests over arrays, which are defined and end for every input.

A statement takes one line, and a block ends on a line of its own, which the reducer relies on.
"""

from collections.abc import Callable
from math import prod
from random import Random

from .expressions import INT, LONG, UNSIGNED, Type, Value, anything, arithmetic, constant, wrap
from .scope import Array, Scope

Lines = list[str]


def block(head: str, body: Lines) -> Lines:
    return [f"{head} {{".lstrip(), *(f"  {line}" for line in body), "}"]


class Kernel(Scope):
    calls = 20  # that are worth simulating
    most_iterations = 300  # of one nest

    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.names = 0
        self.statements_left = random.choice([2, 3, 5, 8, 12])
        self.labels: list[str] = []  # that lie ahead
        rarer: list[Callable[[], Lines]] = [
            self.branch,
            self.exclusive_stores,
            self.switch,
            self.leave,
            self.skipped,
            self.while_loop,
            self.stencil,
            self.reduction,
            self.swap,
            self.odd_loop,
            self.compaction,
            self.pointer_walk,
        ]
        self.kinds = [self.assignment, self.accumulation, self.nest]
        self.kinds += random.sample(rarer, random.randint(0, 4))

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    # Statements

    def statements(self, most: int) -> Lines:
        lines = []
        for _ in range(self.random.randint(1, most)):
            self.statements_left -= 1
            kinds = self.kinds if self.statements_left > 0 else self.kinds[:2]
            lines += self.random.choice(kinds)()
        return lines

    def assignment(self) -> Lines:
        return [f"{self.place()} = {self.expression(self.random.randint(0, 3))};"]

    def accumulation(self) -> Lines:
        place, term = self.place(), self.expression(self.random.randint(0, 2))
        return [f"{place} = {arithmetic(place, self.random.choice('+++-'), term)};"]

    def swap(self) -> Lines:
        one, other = self.place(), self.place()
        return [f"{{ {one.type} held = {one}; {one} = {other}; {other} = held; }}"]

    def branch(self) -> Lines:
        lines = block(f"if ({self.condition()})", self.statements(2))
        return lines + (block("else", self.statements(2)) if self.chance(0.5) else [])

    def exclusive_stores(self) -> Lines:
        array = self.written_array()
        heads = [f"if ({self.condition()})", f"else if ({self.condition()})", "else"]
        return [
            f"{head} {self.element(array)} = {self.expression(1)};"
            for head in heads[: self.random.randint(2, 3)]
        ]

    def switch(self) -> Lines:
        cases = [f"case {number}:" for number in self.random.sample(range(6), 3)] + ["default:"]
        body = []
        for case in self.random.sample(cases, self.random.randint(2, 4)):
            body += block(case, self.statements(1) + ["break;"] * self.chance(0.7))
        return block(f"switch ({wrap(self.leaf(), 8)})", body)

    def leave(self) -> Lines:
        ways = [f"return {self.leaf()}", *(f"goto {label}" for label in self.labels * 2)]
        ways += ["break", "break", "continue"] * bool(self.counters)
        return [f"if ({self.condition()}) {self.random.choice(ways)};"]

    def skipped(self) -> Lines:
        self.labels.append(self.name("past"))
        lines = self.nest() + self.leave()
        return [*lines, f"{self.labels.pop()}:;"]

    def stencil(self) -> Lines:
        source = self.random.choice(self.arrays)
        total = self.element(source)
        for _ in range(self.random.randint(1, 5)):
            weight = constant(self.random.choice([1, 1, 1, 2, 3, -1]))
            total = arithmetic(total, "+", arithmetic(self.element(source), "*", weight))
        return [f"{self.element(self.written_array())} = {total};"]

    def reduction(self) -> Lines:
        """Sums into a word or a variable, as a matrix product does."""
        total = self.place()

        def add_product() -> Lines:
            left, right = (self.element(self.random.choice(self.arrays)) for _ in range(2))
            return [f"{total} = {arithmetic(total, '+', arithmetic(left, '*', right))};"]

        before = [f"{total} = {self.leaf()};"] * self.chance(0.7)
        return before + self.loop(add_product) + [f"{self.place()} = {total};"] * self.chance(0.5)

    def formulas(self) -> Lines:
        """Deep expressions outside any loop, which try narrowing and lowering at little cost."""
        self.statements_left = self.random.randint(0, 1)
        self.operators += ["*", "bitwise", "shift", "divide", "select", "cast"]
        array = self.arrays[0]
        row = array.name + "[0]" * (len(array.shape) - 1)
        words = [f"{row}[{index}]" for index in range(min(self.size, 6))]
        return [f"{place} = {self.expression(4)};" for place in [*self.variables, *words]]

    # Loops

    def has_room_for_loop(self) -> bool:
        iterations = prod(counter.high - counter.low + 1 for counter in self.counters)
        return len(self.counters) < 4 and iterations * self.size <= self.most_iterations

    def inside(self, counter: Value, body: Callable[[], Lines]) -> Lines:
        self.counters.append(counter)
        lines = body()
        self.counters.pop()
        return lines

    def bound(self, usual: int) -> Value:
        """From 0 to `size`."""
        if self.counters and self.chance(0.15):
            return self.random.choice(self.counters)
        if self.chance(0.12):
            return wrap(self.random.choice([*self.inputs, self.leaf()]), self.size + 1)
        return constant(self.random.randint(0, self.size) if self.chance(0.15) else usual)

    def loop(self, body: Callable[[], Lines]) -> Lines:
        if not self.has_room_for_loop():
            return body()
        name = self.name("i")
        kind = self.random.choice([INT] * 6 + [UNSIGNED, LONG, Type(8, False), Type(16, True)])
        first, end = self.bound(self.random.choice([0, 0, 0, 1])), self.bound(self.size)
        step = self.random.choice([1] * 7 + [2, 2, 3])
        if kind.is_signed and self.chance(0.25):
            head = f"{name} = (int){end} - 1; {name} >= (int){first}; {name} -= {step}"
        elif step == 1 and first.high <= end.low and end.low == end.high and self.chance(0.2):
            head = f"{name} = {first}; {name} != {end}; {name}++"
        elif self.chance(0.15):
            head = f"{name} = {first}; (int){name} <= (int){end} - 1; {name} += {step}"
        else:
            head = f"{name} = {first}; {name} < {end}; {name} += {step}"
        counter = Value(name, kind, first.low, max(first.low, end.high - 1))
        return block(f"for ({kind} {head})", self.inside(counter, body))

    def nest(self) -> Lines:
        if self.has_room_for_loop() and self.chance(0.45):
            return self.loop(self.nest)
        return self.loop(lambda: self.statements(3))

    def odd_loop(self) -> Lines:
        """Its counter doubles, halves, wraps, or is moved by the body."""
        if not self.has_room_for_loop():
            return self.assignment()
        name, size = self.name("k"), self.size
        narrow = Type(max((size - 1).bit_length(), 2), False)
        start = self.random.choice([*self.inputs, constant(self.random.randrange(size))])
        heads = {
            f"int {name} = 1; {name} < {size}; {name} *= 2": Value(name, INT, 1, size - 1),
            f"int {name} = {size - 1}; {name}; {name} >>= 1": Value(name, INT, 1, size - 1),
            f"int {name} = 0; {name} < {size}; {name} += 1 + {wrap(self.leaf(), 2)}": Value(
                name, INT, 0, size - 1
            ),
            f"{narrow} {name} = {start}; {name} != {self.random.randrange(size)}; {name}++": (
                anything(name, narrow)
            ),
        }
        head, counter = self.random.choice(list(heads.items()))
        return block(f"for ({head})", self.inside(counter, lambda: self.statements(3)))

    def compaction(self) -> Lines:
        """Fills an array from its start, at a pace that the data set."""
        name, array = self.name("filled"), self.written_array()
        word = array.name + "[0]" * (len(array.shape) - 1) + f"[{name}++]"

        def append() -> Lines:
            condition = f"if ({self.condition()}) " * self.chance(0.7)
            return [*self.statements(1), f"{condition}{word} = {self.expression(1)};"]

        return block("", [f"int {name} = 0;", *self.loop(append)])

    def pointer_walk(self) -> Lines:
        name, array = self.name("at"), self.written_array()
        row = array.name + "[0]" * (len(array.shape) - 1)
        word = anything(f"{name}[{self.random.choice([0, 0, -1])}]", array.type)
        head = f"{array.type} *{name} = {row} + 1; {name} < {row} + {self.size}; {name}++"
        self.variables.append(word)
        body = [*self.accumulation(), f"*{name} = {self.expression(1)};"]
        self.variables.pop()
        return block(f"for ({head})", body)

    def while_loop(self) -> Lines:
        if not self.has_room_for_loop():
            return self.assignment()
        name = self.name("w")
        counter = Value(name, INT, 0, self.size - 1)
        body = [f"{name}++;", *self.inside(counter, lambda: self.statements(3))]
        test = f"{name} < {self.size - 1} && {self.condition()}"
        if self.chance(0.5):
            return block("", [f"int {name} = -1;", *block(f"while ({test})", body)])
        return block("", [f"int {name} = -1;", *block("do", body), f"while ({test});"])

    # Declarations

    def new_array(self, stem: str, is_writable: bool) -> Array:
        side = self.size + self.random.choice([0, 0, 1, 2, 4])
        rows = min(side, 12)
        shapes = [(side,), (side,), (2 * side + 1,), (rows * side,), (rows, side), (rows + 1, side)]
        shape = self.random.choice(shapes)
        hides_length = stem == "a" and len(shape) == 1 and self.chance(0.15)
        array = Array(self.name(stem), self.any_type(), shape, is_writable, hides_length)
        self.arrays.append(array)
        return array

    def new_scalar(self, group: list[Value], stem: str, form: str = "{}") -> tuple[Type, str]:
        kind, name = self.any_type(), self.name(stem)
        group.append(anything(form.format(name), kind))
        return kind, name

    def array_parameters(self) -> list[Array]:
        others = (self.chance(0.4) for _ in range(self.random.randint(0, 2)))
        return [self.new_array("a", is_writable) for is_writable in (True, *others)]

    def parameters(self) -> Lines:
        arrays = self.array_parameters()
        scalars = [self.new_scalar(self.inputs, "x") for _ in range(self.random.randint(1, 2))]
        parameters = [*map(str, arrays), *(f"{kind} {name}" for kind, name in scalars)]
        if self.chance(0.25):
            parameters.append("{} *{}".format(*self.new_scalar(self.variables, "p", "(*{})")))
        return parameters

    def own_array(self) -> Lines:
        if self.chance(0.5):
            array = self.new_array("table", self.chance(0.7))
            words = ", ".join(str(self.number()) for _ in range(min(prod(array.shape), 20)))
            return [f"static {array} = {{{words}}};"]
        array = self.new_array("local", True)
        if self.chance(0.3):
            return [f"{array} = {{0}};"]
        counters = dict(zip("mn", array.shape, strict=False))
        loops = "".join(f"for (int {c} = 0; {c} < {end}; {c}++) " for c, end in counters.items())
        word = array.name + "".join(f"[{counter}]" for counter in counters)
        seed = f"(unsigned){self.random.choice(self.inputs)}"
        return [f"{array}; {loops}{word} = {seed} + {' * 5 + '.join(counters)};"]

    def declarations(self) -> Lines:
        lines = []
        for _ in range(self.random.randint(1, 3)):
            kind, name = self.new_scalar(self.variables, "v")
            if self.chance(0.2):
                lines.append(f"static {kind} {name} = {self.number()};")
            else:
                lines.append(f"{kind} {name} = {self.random.choice([*self.inputs, constant(0)])};")
        for _ in range(self.random.choice([0, 0, 1, 1, 2])):
            lines += self.own_array()
        return lines

    def result(self) -> Lines:
        """Shows some of what only the kernel can see."""
        own = [array for array in self.arrays if not array.name.startswith("a")]
        words = [
            array.name + "".join(f"[{wrap(self.leaf(), extent)}]" for extent in array.shape)
            for array in own
        ]
        shown = words + [str(variable) for variable in self.variables if self.chance(0.7)]
        return [f"return {' ^ '.join(f'(long){value}' for value in shown) or 0};"]

    def body(self) -> Lines:
        lines = self.formulas() if self.chance(0.3) else self.nest()
        while self.statements_left > 0:
            lines += self.nest() if self.chance(0.5) else self.statements(2)
        return lines

    def source(self) -> str:
        head = f"long top({', '.join(self.parameters())})"
        return "\n".join(block(head, self.declarations() + self.body() + self.result())) + "\n"
