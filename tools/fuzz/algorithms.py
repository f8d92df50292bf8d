"""The loop nests of signal processing and linear algebra, with random variations.

Their arrays are large enough that loops stay loops, and their subscripts are regular enough for
banking, line buffers, jamming and fusion to apply. A random statement here and there, which may
leave the loop or write the same array, tries the conditions that those transformations rest on.
"""

from collections.abc import Callable
from functools import reduce
from random import Random

from .expressions import INT, Value, anything, arithmetic, choose, compare, constant, shift, wrap
from .kernels import Kernel, Lines, block
from .scope import Array

Index = Value | int
Body = Callable[[Value], Lines]


def as_value(index: Index) -> Value:
    return constant(index) if isinstance(index, int) else index


def plus(left: Index, right: Index) -> Value:
    return as_value(left) if right == 0 else arithmetic(as_value(left), "+", as_value(right))


def times(left: Index, right: Index) -> Value:
    return as_value(left) if right == 1 else arithmetic(as_value(left), "*", as_value(right))


class Algorithm(Kernel):
    calls = 4

    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.size = random.choice([6, 8, 8, 10, 12, 13, 16, 16, 18, 20, 32])
        self.length = random.choice([64, 64, 100, 128, 255, 256, 512, 1024])
        self.disorder = random.choice(
            [0, 0, 0.1, 0.3]
        )  # the share of bodies with a stray statement
        self.matrices: list[Array] = []
        self.vectors: list[Array] = []

    # Parts

    def at(self, array: Array, *indices: Index) -> Value:
        """Subscripts wrap only if they could leave the array. A matrix may be stored flat."""
        values = [as_value(index) for index in indices]
        if len(values) > len(array.shape):
            values = [plus(times(values[0], self.size), values[1])]
        pairs = zip(values, array.shape, strict=True)
        return anything(array.name + "".join(f"[{wrap(*pair)}]" for pair in pairs), array.type)

    def pick(self, group: list[Array], writes: bool = False) -> Array:
        return self.random.choice([array for array in group if array.is_writable or not writes])

    def stray(self) -> Lines:
        kinds = [self.assignment, self.accumulation, self.leave, self.leave, self.branch]
        return self.random.choice(kinds)() if self.chance(self.disorder) else []

    def count(self, first: Index, end: Index, body: Body, step: int = 1) -> Lines:
        name, first, end = self.name("i"), as_value(first), as_value(end)
        last = max(first.low, end.high - 1)
        if first.low == first.high:
            last -= (last - first.low) % step
        head = f"int {name} = {first}; {name} < {end}; {name} += {step}"
        if step == 1 and self.chance(0.12):
            head = f"int {name} = {end} - 1; {name} >= {first}; {name}--"
        counter = Value(name, INT, first.low, last)
        lines = self.inside(counter, lambda: self.stray() + body(counter) + self.stray())
        return block(f"for ({head})", lines)

    def end(self, usual: int) -> Value:
        """Now and then from the data."""
        if self.chance(0.15):
            return plus(wrap(self.leaf(), usual // 2 + 1), usual - usual // 2)
        return constant(usual)

    def sweep(self, body: Callable[[Value, Value], Lines], margin: int = 0) -> Lines:
        """Over a square or a triangle, by rows or by columns."""
        end, is_by_rows = self.size - margin, self.chance(0.8)

        def line(outer: Value) -> Lines:
            first, last = self.random.choice(
                [(as_value(margin), self.end(end))] * 5
                + [(outer, as_value(end)), (as_value(margin), plus(outer, 1))]
            )
            return self.count(
                first, last, lambda inner: body(outer, inner) if is_by_rows else body(inner, outer)
            )

        return self.count(margin, self.end(end), line)

    def combine(self, left: Value, right: Value) -> Value:
        if self.chance(0.15):
            return choose(compare(left, self.random.choice("<>"), right), left, right)
        return arithmetic(left, self.random.choice("++++-"), right)

    def update(self, place: Value, term: Value) -> Lines:
        guard = f"if ({self.condition()}) " * self.chance(0.1)
        return [f"{guard}{place} = {self.combine(place, term)};"]

    def total(self, place: Value, loops: Callable[[Value], Lines]) -> Lines:
        """Sums in the element itself, or in a variable that is then stored there."""
        if self.chance(0.5):
            start = self.random.choice([constant(0), times(place, self.random.choice(self.inputs))])
            return [f"{place} = {start};"] * self.chance(0.7) + loops(place)
        held = anything(self.name("sum"), self.any_type())
        scaled = shift(held, ">>", constant(2)) if self.chance(0.3) else held
        return block("", [f"{held.type} {held} = 0;", *loops(held), f"{place} = {scaled};"])

    def weighted(self, words: list[Value]) -> Value:
        return reduce(self.combine, (times(w, self.random.choice([1, 1, 2, 3])) for w in words))

    # Nests

    def elementwise(self) -> Lines:
        to, source = self.pick(self.vectors, True), self.pick(self.vectors)
        stride = self.random.choice([1, 1, 1, 2, 3, 4])

        def body(i: Value) -> Lines:
            word = self.at(source, plus(times(i, stride), self.random.randrange(stride)))
            return [f"{self.at(to, i)} = {self.combine(word, self.expression(1))};"]

        return self.count(0, self.end(self.length // stride), body)

    def window(self) -> Lines:
        to, source, weights = self.pick(self.vectors, True), *self.random.choices(self.vectors, k=2)
        taps = self.random.choice([2, 3, 3, 4, 5, 8, 11])

        def written_out(i: Value) -> Lines:
            offsets = [offset for offset in range(taps) if offset == 0 or self.chance(0.8)]
            words = [self.at(source, plus(i, offset)) for offset in offsets]
            return [
                f"{self.at(to, plus(i, self.random.randrange(taps)))} = {self.weighted(words)};"
            ]

        def looped(i: Value) -> Lines:
            def term(k: Value) -> Value:
                return times(self.at(source, plus(i, k)), self.at(weights, k))

            return self.total(
                self.at(to, i), lambda to: self.count(0, taps, lambda k: self.update(to, term(k)))
            )

        body = self.random.choice([written_out, looped])
        return self.count(0, self.end(self.length - taps + 1), body, self.random.choice([1, 1, 2]))

    def stencil_2d(self) -> Lines:
        to, source = self.pick(self.matrices, True), self.pick(self.matrices)
        reach = self.random.choice([1, 1, 1, 2])
        around = [(y, x) for y in range(-reach, reach + 1) for x in range(-reach, reach + 1)]

        def written_out(row: Value, column: Value) -> Lines:
            points = self.random.sample(around, self.random.randint(2, 9))
            words = [self.at(source, plus(row, y), plus(column, x)) for y, x in points]
            return [f"{self.at(to, row, column)} = {self.weighted(words)};"]

        def looped(row: Value, column: Value) -> Lines:
            def add(place: Value, y: Value, x: Value) -> Lines:
                return self.update(place, self.at(source, plus(row, y), plus(column, x)))

            def loops(place: Value) -> Lines:
                return self.count(-1, 2, lambda y: self.count(-1, 2, lambda x: add(place, y, x)))

            return self.total(self.at(to, row, column), loops)

        return self.sweep(self.random.choice([written_out, written_out, looped]), reach)

    def guarded_stencil(self) -> Lines:
        """Visits the border too, and tests each neighbour's subscripts."""
        to, source = self.pick(self.matrices, True), self.pick(self.matrices)

        def neighbour(row: Value, column: Value) -> Value:
            y, x = (plus(index, self.random.randint(-1, 1)) for index in (row, column))
            test = " && ".join(f"{index} >= 0 && {index} < {self.size}" for index in (y, x))
            word = self.at(source, *(Value(i.text, INT, 0, self.size - 1) for i in (y, x)))
            return choose(Value(f"({test})", INT, 0, 1), word, constant(0))

        def body(row: Value, column: Value) -> Lines:
            words = [neighbour(row, column) for _ in range(self.random.randint(2, 4))]
            return [f"{self.at(to, row, column)} = {self.weighted(words)};"]

        return self.sweep(body)

    def matrix_product(self) -> Lines:
        """In place if the same matrix is drawn twice, as in elimination or shortest paths."""
        to, left, right = self.pick(self.matrices, True), *self.random.choices(self.matrices, k=2)
        depth = min(self.size, 12)

        def add(place: Value, i: Value, j: Value, k: Value) -> Lines:
            other = self.at(right, k, j) if self.chance(0.7) else self.at(right, j, k)
            return self.update(
                place, arithmetic(self.at(left, i, k), self.random.choice("**+"), other)
            )

        def dot_product(i: Value, j: Value) -> Lines:
            end = self.random.choice([self.end(depth)] * 3 + [i, j])
            return self.total(
                self.at(to, i, j), lambda place: self.count(0, end, lambda k: add(place, i, j, k))
            )

        if self.chance(0.6):
            return self.sweep(dot_product)
        return self.count(
            0, depth, lambda k: self.sweep(lambda i, j: add(self.at(to, i, j), i, j, k))
        )

    def matrix_by_vector(self) -> Lines:
        matrix, source = self.pick(self.matrices), self.pick(self.vectors)

        def body(i: Value, j: Value) -> Lines:
            lines = []
            for to, by in self.random.sample([(i, j), (j, i)], self.random.randint(1, 2)):
                term = times(self.at(matrix, i, j), self.at(source, by))
                lines += self.update(self.at(self.pick(self.vectors, True), to), term)
            return lines

        return self.sweep(body)

    def transposition(self) -> Lines:
        to, source = self.pick(self.matrices, True), self.pick(self.matrices)
        return self.sweep(lambda i, j: self.update(self.at(to, i, j), self.at(source, j, i)))

    def histogram(self) -> Lines:
        bins, keys = self.pick(self.vectors, True), self.pick(self.vectors)
        count = self.random.choice([2, 4, 10, 16, 64])

        def body(i: Value) -> Lines:
            place = self.at(bins, wrap(self.at(keys, i), count))
            if self.chance(0.3):  # as a counting sort places its items
                return [f"{self.at(self.pick(self.vectors, True), place)} = {self.leaf()};"]
            return self.update(place, self.random.choice([constant(1), self.leaf()]))

        return self.count(0, self.end(self.length), body)

    def sparse_rows(self) -> Lines:
        to, starts, columns = self.pick(self.vectors, True), *self.random.choices(self.vectors, k=2)

        def term(k: Value) -> Value:
            return times(self.at(self.pick(self.vectors), self.at(columns, k)), self.leaf())

        def row(i: Value) -> Lines:
            first, end = (wrap(self.at(starts, plus(i, offset)), 16) for offset in (0, 1))
            return self.total(
                self.at(to, i),
                lambda to: self.count(first, end, lambda k: self.update(to, term(k))),
            )

        return self.count(0, self.size, row)

    def butterflies(self) -> Lines:
        array, name = self.pick(self.vectors, True), self.name("span")
        points = 1 << min(self.length.bit_length() - 1, self.random.randint(4, 8))
        span = Value(name, INT, 1, points // 2)

        def cross(low: str) -> Lines:
            one, other = (
                self.at(array, Value(i, INT, 0, points - 1)) for i in (low, f"{low} + {span}")
            )
            held = anything("held", array.type)
            return [
                f"{{ {array.type} held = {one}; {one} = {self.combine(held, other)}; "
                f"{other} = {arithmetic(held, '-', other)}; }}"
            ]

        def by_groups() -> Lines:
            start = self.name("start")
            head = f"for (int {start} = 0; {start} < {points}; {start} += 2 * {span})"
            return block(head, self.count(0, span, lambda k: cross(f"{start} + {k}")))

        def by_masks() -> Lines:
            return self.count(
                0, points // 2, lambda k: cross(f"(({k} & -{span}) * 2 | ({k} & ({span} - 1)))")
            )

        rising = f"int {span} = 1; {span} < {points}; {span} <<= 1"
        falling = f"int {span} = {points // 2}; {span}; {span} >>= 1"
        stage = self.random.choice([by_groups, by_masks])
        return block(f"for ({self.random.choice([rising, falling])})", self.inside(span, stage))

    def insertion(self) -> Lines:
        array = self.pick(self.vectors, True)
        words = array.name

        def body(i: Value) -> Lines:
            test = f"hole > 0 && {words}[hole - 1] {self.random.choice('<>')} key"
            moves = f"for (; {test}; hole--) {words}[hole] = {words}[hole - 1];"
            start = f"{array.type} key = {words}[{i}]; int hole = {i};"
            return [f"{{ {start} {moves} {words}[hole] = key; }}"]

        return self.count(1, self.end(self.size), body)

    # Declarations

    def new_operand(self, stem: str, group: list[Array], is_writable: bool) -> Array:
        side = self.size
        shapes = [(side, side), (side, side), (side, side + 1), (side * side,)]
        shape = self.random.choice(shapes) if group is self.matrices else (self.length,)
        array = Array(self.name(stem), self.any_type(), shape, is_writable)
        group.append(array)
        self.arrays.append(array)
        return array

    def array_parameters(self) -> list[Array]:
        return [
            self.new_operand("a", group, index == 0 or self.chance(0.4))
            for group in (self.matrices, self.vectors)
            for index in range(self.random.randint(1, 3))
        ]

    def own_array(self) -> Lines:
        array = self.new_operand("local", self.random.choice([self.matrices, self.vectors]), True)
        return [f"{'static ' * self.chance(0.5)}{array} = {{0}};"]

    def body(self) -> Lines:
        on_vectors = [self.elementwise, self.window, self.window, self.histogram]
        on_vectors += [self.sparse_rows, self.butterflies, self.insertion]
        on_matrices = [self.stencil_2d, self.stencil_2d, self.guarded_stencil, self.transposition]
        on_matrices += [self.matrix_product, self.matrix_product, self.matrix_by_vector]
        kinds = self.random.choice([on_vectors, on_matrices, on_vectors + on_matrices])
        self.statements_left = 0

        def nests() -> Lines:
            count = self.random.choice([1, 1, 2, 2, 3])
            return [line for kind in self.random.choices(kinds, k=count) for line in kind()]

        return self.count(0, 2, lambda _: nests()) if self.chance(0.15) else nests()
