"""Kernels with floating point, and with functions: shared, recursive, or called by pointer."""

from dataclasses import replace
from random import Random

from .expressions import INT, LONG, anything, wrap
from .kernels import Kernel, Lines, block

# The payload of a NaN and a conversion out of range are not defined, so neither is let through.
CONVERSIONS = """static long whole(double x) { return x > -1e18 && x < 1e18 ? (long)x : 0; }
static long bits(double x) { union { double d; long l; } u = {x}; return x == x ? u.l : 1; }
"""
REAL_CONSTANTS = ["0.5f", "3.0f", "-1.25f", "0.1", "1e-40f", "1e30f", "0.0f", "1e-310"]


class FloatKernel(Kernel):
    calls = 10

    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.statements_left = min(self.statements_left, 3)
        self.real = random.choice(["float", "float", "double"])
        self.kinds = [self.real_assignment, self.conversion, self.real_assignment, *self.kinds]

    def real_place(self) -> str:
        return self.random.choice(["real", f"reals[{self.subscript(self.size, 1)}]"])

    def real_expression(self, depth: int) -> str:
        if depth == 0:
            integer = f"({self.real}){wrap(self.leaf(), 256)}", f"({self.real})(long){self.leaf()}"
            places = self.real_place(), self.real_place()
            return self.random.choice([*places, *integer, self.random.choice(REAL_CONSTANTS)])
        left, right = self.real_expression(depth - 1), self.real_expression(0)
        forms = [f"({left} {sign} {right})" for sign in "++--**/"]
        forms += [f"({left} < {right} ? {left} : {right})", f"(-({left}))"]
        return self.random.choice(forms)

    def real_assignment(self) -> Lines:
        sign, depth = self.random.choice(["=", "+=", "*="]), self.random.randint(0, 2)
        return [f"{self.real_place()} {sign} {self.real_expression(depth)};"]

    def conversion(self) -> Lines:
        function = self.random.choice(["whole", "bits"])
        return [f"{self.place()} = {function}({self.real_expression(1)});"]

    def parameters(self) -> Lines:
        return [*super().parameters(), f"{self.real} reals[{self.size}]", f"{self.real} real"]

    def result(self) -> Lines:
        return ["reals[0] = real;", *super().result()]

    def source(self) -> str:
        return CONVERSIONS + super().source()


class CallingKernel(Kernel):
    """Its functions all take the same kind of array, a number, and how deep they may still call."""

    calls = 10

    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.functions = [f"function{number}" for number in range(random.randint(1, 3))]
        self.is_recursive = self.chance(0.4)
        self.kinds += [self.call, self.call]

    def call_among(self, caller: Kernel, functions: list[str], depth: str) -> str:
        function = self.random.choice(functions)
        if self.chance(0.25):
            function = f"({caller.condition()} ? {function} : {self.random.choice(functions)})"
        model = self.arrays[0]
        array = self.random.choice(
            [one for one in caller.arrays if replace(one, name=model.name) == model]
        )
        variable = self.random.choice(caller.variables)
        return f"{variable} = {function}({array.name}, {caller.expression(1)}, {depth});"

    def call(self) -> Lines:
        return [self.call_among(self, self.functions, str(wrap(self.leaf(), 3)))]

    def body(self) -> Lines:
        return self.call() + super().body() + self.call()

    def head(self, function: str) -> str:
        return f"static long {function}({self.arrays[0]}, long x, int depth)"

    def definition(self, number: int) -> Lines:
        callee = Kernel(self.random)
        callee.size, callee.most_iterations, callee.names = self.size, self.size, self.names
        callee.statements_left = 2
        callee.arrays, callee.inputs = (
            [self.arrays[0]],
            [anything("x", LONG), anything("depth", INT)],
        )
        lines = callee.declarations() + callee.statements(2)
        callable_here = self.functions if self.is_recursive else self.functions[:number]
        for _ in range(self.random.randint(1, 2) if callable_here else 0):
            lines += [f"if (depth > 0) {self.call_among(callee, callable_here, 'depth - 1')}"]
            lines += callee.statements(1)
        return block(self.head(self.functions[number]), lines + callee.result())

    def source(self) -> str:
        top = super().source()
        lines = [f"{self.head(function)};" for function in self.functions]
        for number in range(len(self.functions)):
            lines += self.definition(number)
        return "\n".join([*lines, top])
