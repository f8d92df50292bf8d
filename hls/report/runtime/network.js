// The analysis of an actor network: schedules, buffers, throughput and the network itself.

const ALGORITHMS = { apgan: "APGAN", rpmc: "RPMC", list: "List", given: "--schedule" };
const LONGEST_SCHEDULE = 600;
const MOST_ARCS_DRAWN = 300;

function scheduleText(text) {
  if (text.length <= LONGEST_SCHEDULE) return code(text);
  const start = html("summary", {}, code(`${text.slice(0, LONGEST_SCHEDULE / 4)}…`));
  return html("details", {}, start, code(text));
}

function memoryCard(network) {
  const { minimum_buffer_tokens: least, buffer_lower_bound: bound } = network;
  const range = bound < least ? `${formatted(bound)} to ${formatted(least)}` : formatted(least);
  return card(
    `Looped schedule (${ALGORITHMS[network.algorithm]})`,
    figure(formatted(network.looped_buffer_tokens), "tokens of buffer"),
    scheduleText(network.looped_schedule),
    paragraph(`The least of any schedule is ${range}.`),
  );
}

function throughputCard({ period_cycles: period, exact, bottleneck }) {
  const isCycle = bottleneck.length > 1;
  return card(
    "With concurrent actors",
    figure(`${exact ? "" : "at least "}${formatted(period)}`, "cycles an iteration"),
    paragraph(
      isCycle ? "Limited by the cycle " : "Limited by ",
      code((isCycle ? [...bottleneck, bottleneck[0]] : bottleneck).join(" → ")),
      ".",
    ),
  );
}

function networkDiagram({ repetitions, arcs, throughput }) {
  const actors = Object.entries(repetitions);
  if (actors.length > MOST_NODES_WHOLE || arcs.length > MOST_ARCS_DRAWN) return null;
  const nodeOf = ([name, firings]) => {
    const shape = throughput?.bottleneck.includes(name) ? "state" : "operator";
    return [name, pictureNode(shape, [name, `× ${formatted(firings)}`])];
  };
  const nodes = new Map(actors.map(nodeOf));
  const edges = arcs.map(({ source, target, produce, consume, initial_tokens: initial }) => ({
    from: nodes.get(source),
    to: nodes.get(target),
    label: source === target ? null : `${produce}:${consume}${initial ? `, ${initial} initial` : ""}`,
  }));
  return card(
    "Actors with their firings, and arcs with their rates",
    html("div", { class: "scrolled" }, diagram(new Set(nodes.values()), edges, null, () => {})),
    throughput && legend([swatch(SHAPE_HUES.state), "bottleneck"]),
  );
}

function networkView(network) {
  const { throughput } = network;
  const scheduleRow = (found) => [
    ALGORITHMS[found.algorithm],
    ...[found.buffer_tokens, found.appearances].map(formatted),
    scheduleText(found.schedule),
  ];
  const actorRow = ([name, firings]) => {
    const cycles = network.firing_cycles[name];
    return [code(name), formatted(firings), cycles === null ? "" : formatted(cycles)];
  };
  const arcRow = (arc) => [
    code(`${arc.source} → ${arc.target}`),
    ...[arc.produce, arc.consume, arc.initial_tokens].map(formatted),
    ...[arc.looped_buffer_tokens, arc.minimum_buffer_tokens].map(formatted),
    ...(throughput ? [formatted(arc.queue_depth)] : []),
  ];
  const sizes = ["#Looped", "#Least", ...(throughput ? ["#At full throughput"] : [])];
  return [
    html("div", { class: "columns" }, memoryCard(network), throughput && throughputCard(throughput)),
    tableCard(
      "Schedules",
      ["Algorithm", "#Tokens", "#Appearances", "Schedule"],
      network.schedules,
      scheduleRow,
    ),
    networkDiagram(network),
    tableCard(
      "Actors",
      ["Actor", "#Firings", "#Cycles a firing"],
      Object.entries(network.repetitions),
      actorRow,
    ),
    tableCard(
      "Arcs, and the tokens that they hold",
      ["Arc", "#Produce", "#Consume", "#Initial", ...sizes],
      network.arcs,
      arcRow,
    ),
  ];
}
