"""Actor networks with fan-out, state, and just enough initial tokens to keep their cycles alive."""

from dataclasses import dataclass, field
from math import gcd
from random import Random

PRELUDE = """#include <stdint.h>
typedef struct { int16_t wide; uint8_t narrow; } Pair;
static uint32_t calls;
static uint32_t mix(uint32_t hash, uint32_t value) { return (hash << 5 | hash >> 27) + value; }
"""


@dataclass(frozen=True)
class Token:
    name: str
    dimensions: str = ""
    members: tuple[str, ...] = ("",)


TOKENS = [Token(name) for name in ("int8_t", "int16_t", "uint32_t", "uint64_t", "_BitInt(11)")]
TOKENS += [Token("Pair", "", (".wide", ".narrow"))]
TOKENS += [Token("uint8_t", "[2][1]", ("[0][0]", "[1][0]"))]


@dataclass
class Port:
    name: str
    rate: int
    token: Token


@dataclass
class Actor:
    name: str
    repetitions: int
    inputs: list[Port] = field(default_factory=list)
    outputs: list[Port] = field(default_factory=list)


@dataclass
class Arc:
    source: Actor
    output: Port
    target: Actor
    input: Port
    delay: int = 0


def connect(random: Random, source: Actor, target: Actor) -> Arc:
    shared = [p for p in source.outputs if p.rate * source.repetitions % target.repetitions == 0]
    if shared and random.random() < 0.4:
        output = random.choice(shared)
    else:
        least = target.repetitions // gcd(source.repetitions, target.repetitions)
        rate = least * random.choice([1, 1, 1, 2, 3])
        output = Port(f"y{len(source.outputs)}", rate, random.choice(TOKENS))
        source.outputs.append(output)
    rate = output.rate * source.repetitions // target.repetitions
    target.inputs.append(Port(f"x{len(target.inputs)}", rate, output.token))
    return Arc(source, output, target, target.inputs[-1], random.choice([0, 0, 0, 0, 1, 2, 5]))


def make_live(actors: list[Actor], arcs: list[Arc]) -> None:
    """Runs an iteration. Where it is stuck, the first actor left gets the tokens that it lacks."""
    left = {actor.name: actor.repetitions for actor in actors}
    held = [arc.delay for arc in arcs]
    while waiting := [actor for actor in actors if left[actor.name]]:
        starved = [
            arc.target for arc, count in zip(arcs, held, strict=True) if count < arc.input.rate
        ]
        actor = next((actor for actor in waiting if actor not in starved), waiting[0])
        for index, arc in enumerate(arcs):
            if arc.target is actor:
                arc.delay += max(arc.input.rate - held[index], 0)
                held[index] = max(held[index] - arc.input.rate, 0)
            if arc.source is actor:
                held[index] += arc.output.rate
        left[actor.name] -= 1


def function(random: Random, actor: Actor) -> str:
    parameters = []
    body = [
        random.choice(["uint32_t hash = 1;", "static uint32_t hash;", "uint32_t hash = ++calls;"])
    ]
    for port in actor.inputs:
        token = port.token
        is_value = port.rate == 1 and not token.dimensions and random.random() < 0.5
        shape = "" if is_value else f"[{port.rate}]{token.dimensions}"
        parameters.append(f"const {token.name} {port.name}{shape}")
        element = port.name if is_value else f"{port.name}[i]"
        steps = " ".join(f"hash = mix(hash, {element}{member});" for member in token.members)
        body.append(f"for (int i = 0; i < {port.rate}; i++) {{ {steps} }}")
    if bound := random.choice(["", "", "", "3", "70", "(hash & 3)"]):
        body.append(f"for (uint32_t n = {bound}; n; n--) hash = mix(hash, n);")
    if random.random() < 0.3:
        body.append("hash *= hash | 1;")
    for port in actor.outputs:
        token = port.token
        parameters.append(f"{token.name} {port.name}[{port.rate}]{token.dimensions}")
        steps = " ".join(f"{port.name}[i]{at} = hash = mix(hash, i);" for at in token.members)
        body.append(f"for (int i = 0; i < {port.rate}; i++) {{ {steps} }}")
    lines = "".join(f"  {line}\n" for line in body)
    return f"void fire_{actor.name}({', '.join(parameters)}) {{\n{lines}}}\n"


def boundary(random: Random, actor: Actor, is_input: bool) -> str:
    ports = actor.inputs if is_input else actor.outputs
    port = Port(
        f"{'x' if is_input else 'y'}{len(ports)}", random.choice([1, 1, 2]), random.choice(TOKENS)
    )
    ports.append(port)
    label = "input" if is_input else "output"
    ends = [f"{label}_{actor.name}", f"{actor.name}:{port.name}"]
    arc = " -> ".join(ends if is_input else ends[::-1])
    return f"{ends[0]} [label={label}]; {arc} [delay={random.choice([0, 0, 0, 1])}];"


def random_network(random: Random) -> tuple[str, str]:
    """Its DOT and its C."""
    choices = random.choice([[1], [1, 2], [1, 2, 3, 4]])
    actors = [Actor(f"A{index}", random.choice(choices)) for index in range(random.randint(2, 5))]
    pairs = [(random.choice(actors[:index]), actors[index]) for index in range(1, len(actors))]
    pairs += [(random.choice(actors), random.choice(actors)) for _ in range(random.randint(0, 4))]
    arcs = [connect(random, source, target) for source, target in pairs]
    make_live(actors, arcs)
    lines = [f"{actor.name} [function=fire_{actor.name}];" for actor in actors]
    for arc in arcs:
        values = [random.randrange(100) for _ in arc.output.token.members * arc.delay]
        lines.append(
            f"{arc.source.name}:{arc.output.name} -> {arc.target.name}:{arc.input.name}"
            f' [delay={arc.delay}, init="{", ".join(map(str, values))}"];'
        )
    for actor in actors:
        if actor is actors[0] or random.random() < 0.15:
            lines.append(boundary(random, actor, is_input=True))
        if actor is actors[-1] or not actor.outputs or random.random() < 0.15:
            lines.append(boundary(random, actor, is_input=False))
    dot = "digraph top {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"
    return dot, PRELUDE + "".join(function(random, actor) for actor in actors)
