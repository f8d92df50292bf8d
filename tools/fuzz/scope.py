"""The variables of a random kernel, and random expressions over them."""

from dataclasses import dataclass
from random import Random

from .expressions import (
    INT,
    Type,
    Value,
    anything,
    arithmetic,
    bitwise,
    cast,
    choose,
    compare,
    constant,
    divide,
    shift,
    wrap,
)

SIZES = [2, 3, 4, 5, 6, 6, 7, 8, 8, 9, 12, 16, 16, 17, 32, 45, 64]  # that loops count up to


@dataclass(frozen=True)
class Array:
    name: str
    type: Type
    shape: tuple[int, ...]
    is_writable: bool
    hides_length: bool = False

    def __str__(self) -> str:
        extents = "[]" if self.hides_length else "".join(f"[{extent}]" for extent in self.shape)
        return f"{'' if self.is_writable else 'const '}{self.type} {self.name}{extents}"


class Scope:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.size = random.choice(SIZES)
        self.types = [self.new_type() for _ in range(random.randint(1, 4))]
        # Each kernel leaves some operators out, so that the others meet more often.
        rarer = ["*", "bitwise", "shift", "divide", "select", "extreme", "absolute", "cast", "test"]
        self.operators = ["+", "+", "-", *random.sample(rarer, random.randint(1, 6))]
        self.irregularity = random.choice([0, 0, 0.1, 0.3])  # the share of indirect subscripts
        self.arrays: list[Array] = []
        self.inputs: list[Value] = []
        self.variables: list[Value] = []
        self.counters: list[Value] = []  # of the loops around the statement being written

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def new_type(self) -> Type:
        odd = self.random.choice([2, 3, 5, 7, 12, 17, 24, 31, 33, 48, 63, 65, 100])
        return Type(self.random.choice([8, 8, 16, 16, 32, 32, 32, 32, 64, odd]), self.chance(0.6))

    def any_type(self) -> Type:
        return self.random.choice(self.types)

    def number(self) -> Value:
        power = 1 << self.random.randrange(34)
        large = self.random.choice([power, power - 1, self.random.randrange(power)])
        number = self.random.randint(0, 10) if self.chance(0.7) else large
        return constant(-number if self.chance(0.2) else number)

    def affine(self, extent: int, counter: Value) -> Value:
        index = counter
        if self.chance(0.35):
            factor = self.random.choice([-1, 1, 1, 2, 2, 3, self.size])
            index = arithmetic(counter, "*", constant(factor))
            if self.chance(0.6):
                index = arithmetic(
                    index, self.random.choice("++-"), self.random.choice(self.counters)
                )
        if index.high - index.low >= extent:
            index = counter
        least, most = -index.low, extent - 1 - index.high
        if least > most:
            return wrap(index, extent)
        offset = min(max(self.random.choice([-2, -1, -1, 0, 0, 0, 0, 1, 1, 2, 3]), least), most)
        return arithmetic(index, "+", constant(offset)) if offset else index

    def subscript(self, extent: int, from_innermost: int) -> Value:
        if self.chance(self.irregularity):
            return wrap(self.expression(self.random.randint(0, 1)), extent)
        if not self.counters or self.chance(0.1):
            return constant(self.random.randrange(min(extent, 4)))
        if from_innermost <= len(self.counters) and self.chance(0.6):
            return self.affine(extent, self.counters[-from_innermost])
        return self.affine(extent, self.random.choice(self.counters))

    def element(self, array: Array) -> Value:
        subscripts = (
            f"[{self.subscript(extent, len(array.shape) - rank)}]"
            for rank, extent in enumerate(array.shape)
        )
        return anything(array.name + "".join(subscripts), array.type)

    def written_array(self) -> Array:
        return self.random.choice([array for array in self.arrays if array.is_writable])

    def place(self) -> Value:
        if self.chance(0.35):
            return self.random.choice(self.variables)
        return self.element(self.written_array())

    def leaf(self) -> Value:
        if self.chance(0.5):
            return self.element(self.random.choice(self.arrays))
        if self.chance(0.2):
            return self.number()
        return self.random.choice(self.inputs + self.variables + self.counters)

    def condition(self) -> Value:
        sign = self.random.choice(["<", "<=", ">", ">=", "==", "!="])
        if self.chance(0.15):
            joint = self.random.choice(["&&", "||"])
            return Value(f"({self.condition()} {joint} {self.condition()})", INT, 0, 1)
        if self.counters and self.chance(0.3):
            limit = self.random.choice([*self.counters, constant(self.random.randrange(self.size))])
            return compare(self.random.choice(self.counters), sign, limit)
        if self.chance(0.3):
            return compare(wrap(self.leaf(), 4), sign, constant(self.random.randint(1, 2)))
        return compare(self.expression(self.random.randint(0, 1)), sign, self.leaf())

    def expression(self, depth: int) -> Value:
        if depth <= 0:
            return self.leaf()
        left = self.expression(depth - self.random.randint(1, 2))
        right = self.number() if self.chance(0.3) else self.expression(depth - 1)
        match self.random.choice(self.operators):
            case "bitwise":
                return bitwise(left, self.random.choice("&|^"), right)
            case "shift":
                return shift(left, self.random.choice(["<<", ">>"]), right)
            case "divide":
                return divide(left, self.random.choice("/%"), right)
            case "select":
                return choose(self.condition(), left, right)
            case "extreme":
                return choose(compare(left, self.random.choice("<>"), right), left, right)
            case "absolute":
                zero = constant(0)
                return choose(compare(left, "<", zero), arithmetic(zero, "-", left), left)
            case "cast":
                return cast(right, self.new_type())
            case "test":
                return self.condition()
            case sign:
                return arithmetic(left, sign, right)
