"""C expressions that know the interval of their value, and so can avoid undefined behaviour.

Signed arithmetic is written as such wherever it cannot overflow, since that is what lets a compiler
assume the most. Elsewhere it goes by way of the unsigned type.
"""

import operator
from dataclasses import dataclass, replace

STANDARD_NAMES = {8: "char", 16: "short", 32: "int", 64: "long"}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}


@dataclass(frozen=True)
class Type:
    width: int
    is_signed: bool

    @property
    def low(self) -> int:
        return -(1 << self.width - 1) if self.is_signed else 0

    @property
    def high(self) -> int:
        return self.low + (1 << self.width) - 1

    @property
    def promoted(self) -> "Type":
        return INT if self.width in (8, 16) else self

    def __str__(self) -> str:
        name = STANDARD_NAMES.get(self.width, f"_BitInt({self.width})")
        return name if self.is_signed else f"unsigned {name}"


INT = Type(32, True)
UNSIGNED = Type(32, False)
LONG = Type(64, True)


@dataclass(frozen=True)
class Value:
    text: str
    type: Type
    low: int
    high: int

    def __str__(self) -> str:
        return self.text


def anything(text: str, kind: Type) -> Value:
    return Value(text, kind, kind.low, kind.high)


def within(text: str, kind: Type, low: int, high: int) -> Value:
    """A value in that interval, unless it wraps."""
    fits = kind.low <= low and high <= kind.high
    return Value(text, kind, low, high) if fits else anything(text, kind)


def constant(number: int) -> Value:
    kind = INT if abs(number) <= INT.high else LONG
    return Value(str(number) if number >= 0 else f"({number})", kind, number, number)


def cast(value: Value, kind: Type) -> Value:
    if value.type == kind:
        return value
    is_implicit = value.type.promoted == kind
    return within(value.text if is_implicit else f"(({kind}){value})", kind, value.low, value.high)


def balance(left: Value, right: Value) -> tuple[Value, Value]:
    """Both in the wider of their promoted types."""
    kind = max(left.type.promoted, right.type.promoted, key=lambda one: one.width)
    return cast(left, kind), cast(right, kind)


def unsigned(value: Value) -> Value:
    return cast(value, replace(value.type.promoted, is_signed=False))


def arithmetic(left: Value, sign: str, right: Value) -> Value:
    left, right = balance(left, right)
    kind = left.type
    corners = [
        ARITHMETIC[sign](one, other)
        for one in (left.low, left.high)
        for other in (right.low, right.high)
    ]
    if kind.is_signed and (min(corners) < kind.low or max(corners) > kind.high):
        return anything(f"(({kind})({unsigned(left)} {sign} {unsigned(right)}))", kind)
    return within(f"({left} {sign} {right})", kind, min(corners), max(corners))


def bitwise(left: Value, sign: str, right: Value) -> Value:
    left, right = balance(left, right)
    text = f"({left} {sign} {right})"
    if sign == "&" and right.low >= 0:
        return Value(text, left.type, 0, right.high)
    span = 1 << max(abs(end) for end in (left.low, left.high, right.low, right.high)).bit_length()
    return within(text, left.type, -span if min(left.low, right.low) < 0 else 0, span - 1)


def wrap(value: Value, count: int) -> Value:
    """An int from 0 to count - 1."""
    if value.low >= 0 and value.high < count:
        return cast(value, INT)
    if count & count - 1 == 0:
        return bitwise(cast(value, INT), "&", constant(count - 1))
    return Value(f"({cast(value, Type(8, False))} % {count})", INT, 0, count - 1)


def shift(value: Value, sign: str, amount: Value) -> Value:
    value = cast(value, value.type.promoted)
    amount = wrap(amount, value.type.width)
    if sign == ">>":
        return Value(f"({value} >> {amount})", value.type, min(value.low, 0), max(value.high, 0))
    if value.low >= 0 and value.high << amount.high <= value.type.high:
        return Value(f"({value} << {amount})", value.type, 0, value.high << amount.high)
    return anything(f"(({value.type})({unsigned(value)} << {amount}))", value.type)


def divide(left: Value, sign: str, right: Value) -> Value:
    left, right = balance(left, right)
    hazards = [f"{right} == 0"] if right.low <= 0 <= right.high else []
    if left.low == left.type.low and right.low <= -1 <= right.high:
        hazards.append(f"{right} == -1")
    text = f"{left} {sign} {right}"
    if hazards:
        text = f"{' || '.join(hazards)} ? ({left.type})0 : {text}"
    most = max(-left.low, left.high)
    return within(f"({text})", left.type, -most if min(left.low, right.low) < 0 else 0, most)


def compare(left: Value, sign: str, right: Value) -> Value:
    left, right = balance(left, right)
    return Value(f"({left} {sign} {right})", INT, 0, 1)


def choose(condition: Value, left: Value, right: Value) -> Value:
    left, right = balance(left, right)
    low, high = min(left.low, right.low), max(left.high, right.high)
    return Value(f"({condition} ? {left} : {right})", left.type, low, high)
