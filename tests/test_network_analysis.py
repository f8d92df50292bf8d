"""The analysis of synchronous dataflow, against token simulations that share no code with it."""

import heapq
import json
import math
import random
import re
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

EXAMPLE = Path(__file__).parent.parent / "examples/networks/rates.dot"


class Arc(NamedTuple):
    source: str
    target: str
    produce: int
    consume: int
    initial: int = 0


def chain(names, *rates):
    return [Arc(*names[index : index + 2], *rate) for index, rate in enumerate(rates)]


ABC = chain("ABC", (20, 10), (20, 10))


def sdf3(arcs, cycles=None):
    """The XML of a network, with each actor and each channel on a line of its own."""
    cycles = cycles or {}
    ports = dict.fromkeys(cycles, "")
    channels = ""
    for index, (source, target, produce, consume, initial) in enumerate(arcs):
        for name, kind, rate in (source, "out", produce), (target, "in", consume):
            port = f'<port name="{kind}{index}" type="{kind}" rate="{rate}"/>'
            ports[name] = ports.get(name, "") + port
        channels += (
            f'<channel srcActor="{source}" srcPort="out{index}" dstActor="{target}" '
            f'dstPort="in{index}" initialTokens="{initial}"/>\n'
        )
    actors = "".join(f'<actor name="{name}">{text}</actor>\n' for name, text in ports.items())
    times = "".join(
        f'<actorProperties actor="{name}"><processor type="p"><executionTime time="{time}"/>'
        "</processor></actorProperties>\n"
        for name, time in cycles.items()
    )
    return (
        f'<sdf3 type="sdf"><applicationGraph><sdf>\n{actors}{channels}</sdf>\n'
        f"<sdfProperties>{times}</sdfProperties></applicationGraph></sdf3>\n"
    )


@pytest.fixture
def build(weft, tmp_path):
    """build(arcs or XML, *options) gives the CompletedProcess."""

    def run_build(network, *options, status=0):
        (tmp_path / "net.xml").write_text(network if isinstance(network, str) else sdf3(network))
        return weft("build", "net.xml", *options, status=status)

    return run_build


@pytest.fixture
def analyse(build, tmp_path):
    """The same, but gives the report's `network`."""

    def run_analysis(*arguments):
        build(*arguments)
        return json.loads((tmp_path / "weft-out/net.json").read_text())["network"]

    return run_analysis


# The independent models


def expand(schedule):
    loops = [(1, [])]
    for count, word in re.findall(r"\((\d+)|([A-Za-z]\w*|\))", schedule):
        if count:
            loops.append((int(count), []))
        elif word == ")":
            runs, body = loops.pop()
            loops[-1][1].extend(runs * body)
        else:
            loops[-1][1].append(word)
    return loops[0][1]


def fire(arcs, tokens, actor):
    """The tokens after a firing, or None if it lacks some."""
    taken = [n - a.consume * (a.target == actor) for a, n in zip(arcs, tokens, strict=True)]
    if min(taken) < 0:
        return None
    return tuple(n + a.produce * (a.source == actor) for a, n in zip(arcs, taken, strict=True))


def peaks_of(arcs, firings):
    tokens = peaks = initial = tuple(arc.initial for arc in arcs)
    for actor in firings:
        tokens = fire(arcs, tokens, actor)
        assert tokens is not None
        peaks = tuple(map(max, peaks, tokens))
    assert tokens == initial
    return list(peaks)


def memory(arcs, sizes):
    return sum(size for arc, size in zip(arcs, sizes, strict=True) if arc.source != arc.target)


def least_memory(arcs, repetitions):
    """Best first through every order of firings. None at a deadlock."""
    initial = tuple(arc.initial for arc in arcs)
    counts = tuple(repetitions.values())
    states, seen = [(memory(arcs, initial), sum(counts), counts, initial, initial)], set()
    while states:
        total, count, left, tokens, peaks = heapq.heappop(states)
        if not count:
            return total
        for index, actor in enumerate(repetitions):
            after = fire(arcs, tokens, actor) if left[index] else None
            if after is None:
                continue
            rest = (*left[:index], left[index] - 1, *left[index + 1 :])
            higher = tuple(map(max, peaks, after))
            if (rest, higher) not in seen:
                seen.add((rest, higher))
                heapq.heappush(states, (memory(arcs, higher), count - 1, rest, after, higher))
    return None


def self_timed_period(arcs, cycles, repetitions, depths):
    """Runs cycle by cycle until a state comes again, with room as tokens that flow back."""
    rooms = [
        Arc(arc.target, arc.source, arc.consume, arc.produce, depth - arc.initial)
        for arc, depth in zip(arcs, depths, strict=True)
    ]
    arcs = arcs + rooms
    tokens, busy, seen = [arc.initial for arc in arcs], dict.fromkeys(cycles, 0), {}
    fired = dict.fromkeys(cycles, 0)
    while (state := (*tokens, *busy.values())) not in seen:
        seen[state] = len(seen), dict(fired)
        for actor in cycles:
            wanted = [arc.consume * (arc.target == actor) for arc in arcs]
            rest = [have - need for have, need in zip(tokens, wanted, strict=True)]
            if not busy[actor] and min(rest) >= 0:
                tokens, busy[actor] = rest, cycles[actor]
                fired[actor] += 1
        for index, arc in enumerate(arcs):
            tokens[index] += arc.produce * (busy[arc.source] == 1)
        busy = {actor: max(left - 1, 0) for actor, left in busy.items()}
    start, before = seen[state]
    elapsed = len(seen) - start
    return max(Fraction(elapsed * n, fired[a] - before[a]) for a, n in repetitions.items())


def random_network(generator, size, counts, extra_arcs, backward):
    """A connected, consistent network and its repetitions. `backward` is the chance of a cycle."""
    names = [f"n{index}" for index in range(size)]
    firings = [generator.choice(counts) for _ in names]
    pairs = [(generator.randrange(max(0, end - 9), end), end) for end in range(1, size)]
    for _ in range(extra_arcs):
        ends = sorted(generator.choices(range(size), k=2))
        pairs.append((ends[1], ends[0]) if generator.random() < backward else (ends[0], ends[1]))
    arcs = []
    for source, target in pairs:
        tokens = math.lcm(firings[source], firings[target]) * generator.choice([1, 1, 2])
        has_delay = source >= target or generator.random() < 0.3
        initial = generator.randint(tokens // 2, tokens + tokens // 2) if has_delay else 0
        rates = tokens // firings[source], tokens // firings[target]
        arcs.append(Arc(names[source], names[target], *rates, initial))
    common = math.gcd(*firings)
    return arcs, {name: count // common for name, count in zip(names, firings, strict=True)}


def column(network, key):
    return [arc[key] for arc in network["arcs"]]


def check_schedules(arcs, repetitions, network):
    assert network["repetitions"] == repetitions
    for found in network["schedules"]:
        firings = expand(found["schedule"])
        assert {actor: firings.count(actor) for actor in repetitions} == repetitions
        assert memory(arcs, peaks_of(arcs, firings)) == found["buffer_tokens"]
    peaks = peaks_of(arcs, expand(network["looped_schedule"]))
    assert column(network, "looped_buffer_tokens") == peaks
    assert network["looped_buffer_tokens"] == memory(arcs, peaks)


# Properties


@pytest.mark.parametrize("seed", range(3))
def test_small_networks_agree_with_exhaustive_search_and_simulation(build, analyse, seed):
    generator = random.Random(seed)
    for _ in range(25):
        size, extra_arcs = generator.randint(2, 5), generator.randint(0, 4)
        arcs, repetitions = random_network(generator, size, [1, 2, 3, 4, 6], extra_arcs, 0.5)
        least = least_memory(arcs, repetitions)
        if least is None:
            assert "deadlock on the cycle" in build(arcs, status=1).stderr
            continue
        cycles = {actor: generator.randint(1, 5) for actor in repetitions}
        network = analyse(sdf3(arcs, cycles))
        check_schedules(arcs, repetitions, network)
        assert network["minimum_buffer_tokens"] == network["buffer_lower_bound"] == least
        depths = column(network, "queue_depth")
        period = self_timed_period(arcs, cycles, repetitions, depths)
        assert network["throughput"]["period_cycles"] == pytest.approx(float(period))
        assert period == self_timed_period(arcs, cycles, repetitions, [d + 60 for d in depths])


@pytest.mark.parametrize("seed", range(3))
def test_schedules_of_larger_networks_are_valid_and_can_be_given_back(analyse, seed):
    generator = random.Random(seed)
    for _ in range(6):
        arcs, repetitions = random_network(generator, 30, [1, 2, 3, 4, 6, 8, 12], 20, 0)
        network = analyse(arcs)
        check_schedules(arcs, repetitions, network)
        assert network["schedules"][0]["appearances"] == len(repetitions)
        listed = network["schedules"][-1]
        again = analyse(arcs, "--schedule", listed["schedule"])
        assert again["looped_buffer_tokens"] == listed["buffer_tokens"]


def best_nesting(counts):
    @cache
    def cost(first, last):
        runs = math.gcd(*counts[first : last + 1])
        splits = (
            cost(first, k) + cost(k + 1, last) + math.lcm(counts[k], counts[k + 1]) // runs
            for k in range(first, last)
        )
        return min(splits, default=0)

    return cost(0, len(counts) - 1)


def chain_of_counts(counts):
    ratios = map(Fraction, counts[1:], counts)
    return chain([f"n{i}" for i in range(len(counts))], *(r.as_integer_ratio() for r in ratios))


def test_a_chain_is_nested_optimally(analyse):
    generator = random.Random(1)
    for _ in range(30):
        counts = generator.choices([1, 2, 3, 4, 6, 8, 9, 12, 18, 24, 36], k=12)
        assert analyse(chain_of_counts(counts))["looped_buffer_tokens"] == best_nesting(counts)


def test_a_thousand_actors(analyse):
    arcs, repetitions = random_network(random.Random(1), 1000, [1, 2, 3, 4, 6, 12], 500, 0.3)
    arcs = [
        arc._replace(initial=arc.consume * repetitions[arc.target]) if arc.initial else arc
        for arc in arcs
    ]
    network = analyse(arcs)
    assert network["repetitions"] == repetitions
    assert sorted(re.findall(r"n\d+", network["looped_schedule"])) == sorted(repetitions)


# Known values


def test_the_example_is_analysed_without_hardware(weft, tmp_path):
    assert "no Verilog" in weft("build", EXAMPLE).stdout
    out = tmp_path / "weft-out"
    assert sorted(path.name for path in out.iterdir()) == ["rates.html", "rates.json"]
    network = json.loads((out / "rates.json").read_text())["network"]
    assert network["repetitions"] == {"A": 1, "B": 2, "C": 4}
    assert network["looped_schedule"] == "A(2B(2C))"
    assert network["looped_buffer_tokens"] == network["minimum_buffer_tokens"] == 40


@pytest.mark.parametrize(
    ("schedule", "tokens"),
    [
        ("ABCBCCC", 50),
        ("A(2B(2C))", 40),
        ("A(2B)(4C)", 60),
        ("A(2BC)(2C)", 50),
        (' A, 2(B 2"C") ', 40),
        ("A2B4C", 60),
        ("(2A)(4B(2C))", 60),
    ],
)
def test_the_memory_of_a_given_schedule(analyse, schedule, tokens):
    network = analyse(ABC, "--schedule", schedule)
    assert (network["looped_buffer_tokens"], network["minimum_buffer_tokens"]) == (tokens, 40)


def test_names_may_run_together_or_be_quoted(analyse):
    arcs = chain(["a", "ab", "bc", "2 (x)"], (1, 1), (1, 1), (2, 1))
    assert analyse(arcs, "--schedule", 'aabbc2"2 (x)"')["looped_schedule"] == 'a ab bc (2 "2 (x)")'


def test_a_given_schedule_may_leave_out_the_streams(weft, tmp_path):
    (tmp_path / "io.dot").write_text(
        "digraph { x [label=input]; y [label=output];"
        "x -> A [consume=3]; A -> B [produce=2]; B -> y }"
    )
    assert "(3x)A(2B y)" in weft("build", "io.dot", "--schedule", "A(2B)").stdout


def test_cd_to_dat(analyse):
    network = analyse(chain("abcdef", (1, 1), (2, 3), (2, 7), (8, 7), (5, 1)))
    assert list(network["repetitions"].values()) == [147, 147, 98, 28, 32, 160]
    assert (network["looped_buffer_tokens"], network["minimum_buffer_tokens"]) == (264, 32)


def test_a_tight_cycle_repeats_appearances_inside_the_loops_around_it(analyse):
    arcs = [Arc("S", "A", 30, 1), Arc("A", "B", 2, 3), Arc("B", "A", 3, 2, 4)]
    assert analyse(arcs)["looped_schedule"] == "S(10(2A)B A B)"


def test_unconnected_parts_have_their_own_repetitions(analyse):
    network = analyse(sdf3([Arc("A", "B", 4, 2), Arc("C", "D", 3, 9)], {"E": 7}))
    assert network["repetitions"] == {"A": 1, "B": 2, "C": 3, "D": 1, "E": 1}
    assert network["throughput"]["bottleneck"] == ["E"]


def test_huge_iterations_are_not_expanded(analyse):
    network = analyse(chain("ABC", (1000003, 1), (100000007, 1)))
    assert network["repetitions"]["C"] == 1000003 * 100000007
    assert network["looped_buffer_tokens"] == network["minimum_buffer_tokens"] == 101000010


def test_a_cycle_too_long_to_expand_gets_a_bound_and_safe_depths(analyse):
    network = analyse([Arc("A", "B", 10**7, 1), Arc("B", "A", 1, 10**7, 10**7)])
    assert (network["throughput"]["period_cycles"], network["throughput"]["exact"]) == (1e7, False)
    assert min(column(network, "queue_depth")) >= 10**7


def test_a_cycle_is_the_bottleneck(analyse):
    arcs = [*chain("SABC", (1, 1), (1, 1), (1, 1)), Arc("C", "A", 1, 1, 2)]
    throughput = analyse(sdf3(arcs, {"S": 5, "A": 3, "B": 4, "C": 4}))["throughput"]
    assert (throughput["period_cycles"], throughput["bottleneck"]) == (5.5, ["A", "B", "C"])


def test_a_shortcut_gets_the_depth_of_the_long_way(analyse):
    arcs = [*chain("ABCD", (1, 1), (1, 1), (1, 1)), Arc("A", "D", 1, 1)]
    assert column(analyse(arcs), "queue_depth") == [2, 2, 2, 4]


def test_the_last_default_processor_gives_the_time(analyse):
    others = "".join(
        f'<processor default="{mark}"><executionTime time="{time}"/></processor>'
        for mark, time in [("true", 20), ("true", 30), ("false", 40)]
    )
    text = sdf3(ABC, {"A": 10}).replace("</actorProperties>", others + "</actorProperties>")
    network = analyse("\ufeff" + text.replace("\n", "\r\n"))
    assert network["firing_cycles"] == {"A": 30, "B": None, "C": None}


# Refusals


@pytest.mark.parametrize(
    ("arcs", "message"),
    [
        (
            [*ABC, Arc("A", "C", 1, 1)],
            "6: error: inconsistent rates on the cycle B -(20:10)-> C <-(1:1)- A -(20:10)-> B",
        ),
        ([Arc("A", "A", 2, 1, 5)], "3: error: inconsistent rates on the cycle A -(2:1)-> A"),
        ([*ABC, Arc("C", "B", 1, 2, 1)], "7: error: deadlock on the cycle B -> C -> B"),
        ([*ABC, Arc("C", "C", 2, 2, 1)], "7: error: deadlock on the cycle C -> C"),
        (chain("ABCD", *[(10**9, 1)] * 3), "more than 1000000000000000 firings"),
        (chain("ABC", (10**14, 1), (10**14, 10**14)), "more than 1000000000000000000 tokens"),
        (
            [Arc("A", "B", 10**8, 10**8 - 1), Arc("B", "A", 10**8 - 1, 10**8, 2 * 10**8)],
            "the cycles through A take more than",
        ),
        ([], "the network has no actors"),
        (chain_of_counts([1] * 10001), "schedules at most 10000 and 50000"),
    ],
)
def test_networks_that_cannot_run(build, tmp_path, arcs, message):
    assert message in build(arcs, status=1).stderr
    assert not (tmp_path / "weft-out").exists()


@pytest.mark.parametrize(
    ("schedule", "message"),
    [
        ("A(2B)(3C)", "fires C 3 times, and the rates need 4"),
        ("AB(4C)B", "fires C before it has its 10 tokens from B"),
        ("A(2B(2D))", "'D', which names no actor, at character 7"),
        ("A(2B(2C)", "a bracket that is not closed at character 2"),
        ("A)", "a bracket that closes nothing"),
        ("A(0B)", "a count of 0"),
        ("A(2)", "no name or bracket"),
        ('"A', "a quote that is not closed"),
        ("(999999999(999999999A))", "too many firings"),
        ("(" * 300, "too many brackets"),
    ],
)
def test_invalid_schedules(build, schedule, message):
    assert message in build(ABC, "--schedule", schedule, status=1).stderr


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("</sdf>", "</sfd>", "7:7: error: the XML is malformed"),
        ("<sdf3 ", '<!DOCTYPE sdf3 [<!ENTITY e "x">]><sdf3 ', "1: error: weft reads no document"),
        ("sdf3", "html", "not an SDF3 file"),
        ("sdf>", "csdf>", "has no <sdf>"),
        ('rate="20"', 'rate="20,0"', "not cyclo-static"),
        ('rate="20"', 'rate="0"', "2: error: rate is '0', not a whole number from 1"),
        ('initialTokens="0"', 'initialTokens="-1"', "initialTokens is '-1'"),
        ('actor name="B"', 'actor name="A"', "3: error: there is an actor 'A' already, on line 2"),
        ('dstActor="C"', 'dstActor="X"', "6: error: there is no actor 'X'"),
        ('dstPort="in1"', 'dstPort="in"', "'C' has no port 'in'"),
        ('srcPort="out1"', 'srcPort="in0"', "leaves the port 'in0' of 'B', which is an input"),
        ('"B" srcPort="out1"', '"A" srcPort="out0"', "has a channel already"),
        ('srcActor="A"', "", "5: error: this <channel> has no srcActor"),
        ("<channel", "<chanel", "not <chanel>"),
    ],
)
def test_faulty_xml(build, right, wrong, message):
    assert message in build(sdf3(ABC).replace(right, wrong), status=1).stderr


@pytest.mark.parametrize("command", ["sim", "synth", "explore", "compare", "graph --kind fsm"])
def test_commands_that_need_hardware_refuse(weft, command):
    assert "has no actor code" in weft(*command.split(), EXAMPLE, status=1).stderr


def test_a_network_is_drawn_even_if_its_rates_disagree(weft, tmp_path):
    (tmp_path / "net.xml").write_text(sdf3([*ABC, Arc("C", "A", 1, 1, 3)]))
    weft("graph", "net.xml", "--format", "dot")
    picture = (tmp_path / "weft-out/net_network.dot").read_text()
    assert picture.count("20:10") == 2
    assert "3 initial" in picture


def test_a_network_with_code_is_drawn_with_the_rates_of_its_functions(weft, tmp_path):
    (tmp_path / "sum.c").write_text("int sum(const int x[3]) { return x[0] + x[1] + x[2]; }")
    (tmp_path / "net.dot").write_text(
        "digraph { x [label=input]; y [label=output]; s [function=sum]; x -> s -> y }"
    )
    weft("graph", "net.dot", "sum.c", "--format", "dot")
    assert "1:3" in (tmp_path / "weft-out/net_network.dot").read_text()
