"""Writes a random dynamic network, and a testbench that works out its outputs in plain C.

weft writes both the hardware and the native reference from one reading of the network, so only
such a second program can show that the reading is right.

    python3 generate.py SEED PROCESSORS DIRECTORY
"""

import random
import sys
from dataclasses import dataclass, field
from pathlib import Path

ACTORS = """
static unsigned hash(unsigned x, int rounds) {
  for (int i = 0; i < rounds; i++) x = (x ^ x >> 13) * 69069 + i;
  return x;
}
unsigned quick(unsigned x) { return x * 5 + 1; }
unsigned slow(unsigned x) { return hash(x, 11); }
unsigned slower(unsigned x) { return hash(x, 23); }
unsigned total(unsigned x) { static unsigned sum; return sum = sum * 3 + x; }
unsigned mix(unsigned a, unsigned b) { return a * 3 + (b ^ b >> 7); }
unsigned offset(unsigned x, int by) { return x + by; }
int small(unsigned x) { return (int)(x >> 9 & 7) % 5 - 1; }
int less(int n) { return n - 1; }
_Bool positive(int n) { return n > 0; }
void fan(unsigned x, unsigned y[3]) { y[0] = x, y[1] = x + 9, y[2] = ~x; }
unsigned fold(const unsigned x[3]) { return x[0] + 2 * x[1] + 4 * x[2]; }
unsigned ramp(unsigned x, int control, int index) { return x + 16 * control + index; }
void weigh(unsigned x, int index, unsigned *sum) { *sum = *sum * 7 + x + index; }
"""

TESTBENCH = """
#include <weft/stream.h>
typedef WEFT_STREAM(unsigned) Values;
void top(Values *x, Values *y);
%s
int main(void) {
  Values x = {0}, y = {0};
  for (unsigned call = 1; call <= 12; call++) {
    weft_write(&x, call * 2654435761U);
    top(&x, &y);
    if (weft_read(&y) != expect_top(0, call * 2654435761U)) abort();
  }
  return 0;
}
"""


@dataclass(frozen=True)
class Value:
    port: str  # in DOT
    name: str  # in C


@dataclass
class Writer:
    dice: random.Random
    processors: int
    files: dict[str, str]
    functions: list[str]
    is_stateless: bool = False
    dot: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)

    def name(self):
        return f"n{len(self.dot)}"

    def node(self, function, *attributes):
        name = self.name()
        self.dot.append(f"{name} [{', '.join([f'function={function}', *attributes])}];")
        return name

    def pin(self):
        return [f"processor={self.dice.randrange(self.processors)}"] * (self.dice.random() < 0.07)

    def arc(self, source, target, attributes=""):
        self.dot.append(f"{source} -> {target} {attributes};")

    def declare(self, port, expression, kind="unsigned"):
        value = Value(port, f"v{len(self.code)}")
        self.code.append(f"{kind} {value.name} = {expression};")
        return value

    def call(self, function, *inputs, kind="unsigned"):
        node = self.node(function, *self.pin())
        for value in inputs:
            self.arc(value.port, node)
        return self.declare(node, self.apply(function, *(value.name for value in inputs)), kind)

    def apply(self, function, *arguments):
        if function == "total":
            return f"({{ static unsigned sum; sum = sum * 3 + {arguments[0]}; }})"
        return f"{function}({', '.join(arguments)})"

    def unary(self):
        stateless = ["quick", "slow", "slower", "slow", "slower"]
        return self.dice.choice(stateless + ["total"] * (not self.is_stateless))

    def delay(self, expression):
        """The attributes of an arc that may have initial tokens, and C for what leaves it."""
        if self.is_stateless or self.dice.random() < 0.7:
            return "", expression
        count = self.dice.choice([1, 2, 4])
        values = ", ".join(str(self.dice.randrange(99)) for _ in range(count))
        return f'[delay={count}, init="{values}"]', (
            f"({{ static unsigned ring[] = {{{values}}}, at; unsigned old = ring[at]; "
            f"ring[at] = {expression}; at = (at + 1) % {count}; old; }})"
        )

    def multirate(self, x):
        function = self.unary()
        fan, each, fold = self.node("fan"), self.node(function, *self.pin()), self.node("fold")
        attributes, delayed = self.delay("y[i]")
        self.arc(x.port, fan)
        self.arc(fan, each, attributes)
        self.arc(each, fold)
        loop = f"for (int i = 0; i < 3; i++) y[i] = {self.apply(function, delayed)};"
        return self.declare(fold, f"({{ unsigned y[3]; fan({x.name}, y); {loop} fold(y); }})")

    def law(self, *choices):
        return f'distribution="{self.dice.choice(choices)}"'

    def case(self, x, depth):
        control = self.call("small", x, kind="int")
        count = self.dice.choice([2, 3])
        case, end = self.node("Case", *self.pin()), self.node("EndCase")
        self.arc(x.port, case)
        result = self.declare(end, "0")
        for node in (case, end):
            self.arc(control.port, f"{node}:control")
        for branch in range(count):
            test = f"if ({control.name} == {branch})" if branch + 1 < count else ""
            self.code.append(f"{'else ' * (branch > 0)}{test} {{")
            inner = self.body(Value(f"{case}:{branch}", x.name), depth)
            self.arc(inner.port, f"{end}:{branch}")
            self.code.append(f"{result.name} = {inner.name}; }}")
        return result

    def for_loop(self, x, depth):
        count = self.call("small", x, kind="int")
        law = self.law("uniform(0,3)", "geometric(0.8)", "list(0:0.5,9:0.5)")
        is_ramp, closer = self.dice.random() < 0.4, self.dice.choice(["SumOfN", "LastOfN", "weigh"])
        up = self.node("ramp", "sample=up", law) if is_ramp else self.node("Repeater", law)
        counter = self.node("DownCounter")
        down = self.node(closer, *["sample=down"] * (closer == "weigh"), *self.pin())
        self.arc(x.port, up)
        self.arc(count.port, counter)
        for node in (up, down):
            self.arc(count.port, f"{node}:control")
        result, index = self.declare(down, "0"), f"i{len(self.code)}"
        self.code.append(f"for (int {index} = 0; {index} < {count.name}; {index}++) {{")
        first = self.declare(up, f"ramp({x.name}, {count.name}, {index})" if is_ramp else x.name)
        left = self.declare(counter, f"{count.name} - 1 - {index}", "int")
        inner = self.body(self.call("offset", first, left), depth)
        self.arc(inner.port, down)
        self.code.append(
            {
                "SumOfN": f"{result.name} += {inner.name}; }}",
                "LastOfN": f"{result.name} = {inner.name}; }}",
                "weigh": f"weigh({inner.name}, {index}, &{result.name}); }}",
            }[closer]
        )
        return result

    def do_while(self, x, depth):
        count = self.call("small", x, kind="int")
        heads = [self.node("EndCase", self.law("uniform(1,3)", "geometric")), self.node("EndCase")]
        tails = [self.node("Case"), self.node("Case")]
        value, left = self.declare(heads[0], x.name), self.declare(heads[1], count.name, "int")
        result = self.declare(f"{tails[0]}:false", "0")
        self.code.append("for (;;) {")
        inner, less = self.body(value, depth), self.call("less", left, kind="int")
        again = self.call("positive", less)
        for head, tail, first, last in zip(heads, tails, (x, count), (inner, less), strict=True):
            self.arc(first.port, f"{head}:false")
            self.arc(last.port, tail)
            self.arc(again.port, f"{head}:control", "[delay=1]")
            self.arc(again.port, f"{tail}:control")
        self.code.append(f"if (!{again.name}) {{ {result.name} = {inner.name}; break; }}")
        back = self.body(Value(f"{tails[0]}:true", inner.name), 0)
        self.arc(back.port, f"{heads[0]}:true")
        self.arc(f"{tails[1]}:true", f"{heads[1]}:true")
        self.code.append(f"{value.name} = {back.name}; {left.name} = {less.name}; }}")
        return result

    def subnetwork(self, stem, count, x, *attributes):
        node = self.name()
        self.dot.append(f"{node} [{', '.join([f'network=<{stem}.dot>', *attributes])}];")
        self.arc(count.port, f"{node}:count")
        self.arc(x.port, f"{node}:x")
        return self.declare(node, f"expect_{stem}({count.name}, {x.name})")

    def recursion(self, x, depth):
        stem = f"r{len(self.files)}"
        self.files[stem] = ""
        own = Writer(self.dice, self.processors, self.files, self.functions, is_stateless=True)
        is_inner = own.call("positive", Value("count", "count"))
        counts, values, end = own.node("Case"), own.node("Case"), own.node("EndCase")
        own.dot.append(f"count [label=input]; count -> {counts}; x -> {values};")
        for node in (counts, values, end):
            own.arc(is_inner.port, f"{node}:control")
        result = own.declare(end, "0")
        own.code.append(f"if ({is_inner.name}) {{")
        less = own.call("less", Value(f"{counts}:true", "count"), kind="int")
        value = Value(f"{values}:true", "x")
        inner = own.subnetwork(stem, less, own.body(value, 0))
        if self.dice.random() < 0.7:
            second = own.subnetwork(stem, less, self.dice.choice([value, value, inner]))
            inner = own.call("mix", inner, second)
        inner = own.call("mix", inner, own.body(value, 0))
        own.code.append(f"{result.name} = {inner.name}; }} else {{")
        leaf = own.body(Value(f"{values}:false", "x"), depth)
        own.code.append(f"{result.name} = {leaf.name}; }}")
        own.arc(inner.port, f"{end}:true")
        own.arc(leaf.port, f"{end}:false")
        own.finish(stem, result)
        count = self.call("small", x, kind="int")
        return self.subnetwork(stem, count, x, self.law("uniform(0,3)", "uniform(2,3)"))

    def part(self, x, depth):
        if depth and self.dice.random() < 0.7:
            kind = self.dice.choice([self.case, self.for_loop, self.do_while, self.recursion])
            return kind(x, depth - 1)
        return self.multirate(x) if self.dice.random() < 0.25 else self.call(self.unary(), x)

    def body(self, x, depth):
        shape = self.dice.randrange(5)
        if shape == 0 and not depth:
            return x
        first = self.part(x, depth)
        if shape < 3:
            return first
        second, mix = self.part(x, max(depth - 1, 0)), self.node("mix")
        attributes, delayed = self.delay(second.name)
        self.arc(first.port, f"{mix}:a")
        self.arc(second.port, f"{mix}:b", attributes)
        return self.declare(mix, f"mix({first.name}, {delayed})")

    def finish(self, stem, result):
        ports = ['source="actors.c"; x [label=input]; y [label=output];', f"{result.port} -> y;"]
        self.files[stem] = "\n".join([f"digraph {stem} {{", *ports, *self.dot, "}\n"])
        head = f"static unsigned expect_{stem}(int count, unsigned x) {{"
        self.functions.append("\n".join([head, *self.code, f"return {result.name}; }}\n"]))


def generate(seed, processors, directory):
    """Writes top.dot, top_tb.c and the files that they name."""
    writer = Writer(random.Random(seed), processors, {}, [])
    writer.finish("top", writer.body(writer.call("quick", Value("x", "x")), 2))
    for stem, text in writer.files.items():
        (directory / f"{stem}.dot").write_text(text)
    (directory / "actors.c").write_text(ACTORS)
    own_actors = "".join(
        f"static {line}" if line[0].isalpha() and not line.startswith("static") else line
        for line in ACTORS.splitlines(keepends=True)
    )
    (directory / "top_tb.c").write_text(TESTBENCH % (own_actors + "".join(writer.functions)))


if __name__ == "__main__":
    generate(int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
