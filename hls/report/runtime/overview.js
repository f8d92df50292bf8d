// The first screen: how fast, how big and what holds it back; then loops, pragmas and interfaces.

const verdict = (...children) => html("div", { class: "verdict" }, children);
const outcome = (isGood, text) => html("span", { class: isGood ? "good" : "bad" }, text);
const every = (cycles) => (cycles === 1 ? "every cycle" : `every ${formatted(cycles)} cycles`);
const sentence = (text) => text[0].toUpperCase() + text.slice(1);

function cycleRange({ min, max }) {
  if (max === null) return `${formatted(min)} or more`;
  return min === max ? formatted(min) : `${formatted(min)} to ${formatted(max)}`;
}

function duration(cycles) {
  const nanoseconds = cycles * report.clock_ns;
  const [scale, unit] = [
    [1e9, "s"],
    [1e6, "ms"],
    [1e3, "µs"],
  ].find(([least]) => nanoseconds >= least) ?? [1, "ns"];
  return `${formatted(nanoseconds / scale)} ${unit}`;
}

function clockLine() {
  const { measured, estimated_period_ns: estimated, clock_ns: clock } = report;
  const period = measured?.period_ns ?? estimated;
  const source = measured?.period_ns ? "measured" : "estimated";
  const slowest = excerpts[data.slowest - 1];
  return paragraph(
    outcome(period <= clock, period <= clock ? "Meets the clock" : "Misses the clock"),
    `: ${source} to allow ${formatted(period)} ns`,
    slowest && !measured && [", with the longest path ending at ", placeButton(slowest)],
    ".",
  );
}

const likelyLine = () =>
  `About ${counted(report.likely_latency, "cycle")}, with guesses for what the data decides.`;

function speedCard() {
  const { latency, hinted_latency: hinted, interval } = report;
  if (latency.min === null) return card("How fast", verdict("No call ends"));
  const time = duration(latency.max ?? latency.min);
  const bound = latency.max === null ? "At least " : latency.min < latency.max ? "Up to " : "";
  return card(
    "How fast",
    figure(cycleRange(latency), latency.max === 1 ? "cycle" : "cycles"),
    paragraph(`${bound}${time} a call${latency.max === null ? ", as the data decides" : ""}.`),
    isElastic && latency.min !== latency.max && paragraph(likelyLine()),
    hinted?.max != null && paragraph(`${cycleRange(hinted)} cycles by LOOP_TRIPCOUNT.`),
    interval && paragraph(`A call can start ${every(interval)}.`),
    !data.target.isStepwise && clockLine(),
  );
}

function sizeCard() {
  const area = report.measured?.area ?? report.area;
  const { device, capacity } = data.target;
  const use = (key) => area[key] / capacity[key];
  const limited = Object.keys(RESOURCES).filter((key) => capacity[key]);
  const [scarcest] = limited.sort((one, other) => use(other) - use(one));
  const others = ["ff", "dsp", "bram"].map((key) => counted(area[key], RESOURCES[key]));
  return card(
    "How big",
    figure(formatted(area.lut), `LUTs, ${report.measured ? "measured" : "estimated"}`),
    paragraph(
      `${others.join(", ")}. `,
      scarcest &&
        html(
          "span",
          { class: use(scarcest) > 1 ? "bad" : "faint" },
          `${percent(area[scarcest], capacity[scarcest])} of the ${device}'s ${RESOURCES[scarcest]}s.`,
        ),
    ),
    areaStack(),
  );
}

// The cycles that a call spends in a loop of one block. One of unknown length is taken to be long.
const ASSUMED_TRIPS = 1000;
const tripsOf = (loop) => loop.trip_count ?? ASSUMED_TRIPS;
const runsOf = ({ outer }) => (outer ? tripsOf(outer) * runsOf(outer) : 1);
const loopCycles = (loop) => runsOf(loop) * ((tripsOf(loop) - 1) * loop.interval + loop.depth);
const loopPlace = (loop) => (loop.excerpt ? placeButton(loop.excerpt) : loop.name);

function loopObstacle(loop) {
  const trips = loop.trip_count ? counted(loop.trip_count, "iteration") : "iterations";
  const rate = `one ${every(loop.interval)}${isElastic ? " at best" : ""}`;
  const pace = loop.interval ? rate : "one after another";
  const runs = paragraph(
    "The loop at ",
    loopPlace(loop),
    ` starts its ${trips} ${pace}${loop.outer ? ", in each round of the loops around it" : ""}.`,
  );
  if (!loop.limit) {
    return [
      verdict("The number of iterations"),
      runs,
      note("Only unrolling would do more in a cycle."),
    ];
  }
  return [verdict(sentence(loop.limit)), runs, note(`To lift that: ${loop.remedy}.`)];
}

function blockObstacle(block) {
  const needed = block.steps - (block.operations.find((each) => each.isCritical)?.mobility ?? 0);
  const link = button("See the schedule", () => showBlock(block));
  const waiting = groupBy(
    block.operations.filter((each) => each.start > each.asap),
    (each) => each.pool,
  );
  const isLimited = (pool) => data.resources.includes(pool);
  const pools = [...waiting.keys()].filter(isLimited);
  if (needed === block.steps) {
    const text = `Dependences alone need ${counted(needed, "step")}, so more units would not help. `;
    return [verdict("The critical path"), paragraph(text, link)];
  }
  const text = `It takes ${counted(block.steps, "step")}, where dependences alone need ${needed}. `;
  const cause = pools.length
    ? `The units or ports of ${pools.slice(0, 3).join(", ")}`
    : "The steps allowed";
  return [verdict(cause), paragraph(text, link)];
}

function obstacle() {
  if (report.tasks) return taskObstacle();
  if (report.critical_cycle) {
    const steps = formatted(report.iteration_bound);
    const cycle = code(report.critical_cycle.slice(0, 12).join(" → "));
    return [
      verdict("A recurrence"),
      paragraph(`${steps} steps an iteration, on the cycle `, cycle),
    ];
  }
  const inner = loops.filter((loop) => loop.interval);
  const [longest] = inner.sort((one, other) => loopCycles(other) - loopCycles(one));
  const loop = longest ?? loops.at(-1);
  if (loop) return loopObstacle(loop);
  if (isElastic) {
    return [verdict("The critical path"), paragraph("Each operation waits only for its operands.")];
  }
  return blockObstacle(blocks.reduce((most, each) => (each.steps > most.steps ? each : most)));
}

function loopRow(loop) {
  const changes = [
    loop.pipelined ? "pipelined" : "not pipelined",
    loop.flattened > 0 && `${loop.flattened + 1} loops flattened`,
    loop.jammed > 1 && `${loop.jammed} side by side`,
    loop.interchanged && "interchanged",
  ];
  const name = loop.name ?? "loop";
  const count = (number) => (number === null ? "–" : formatted(number));
  return [
    [
      loop.block ? button(name, () => showBlock(loop.block)) : name,
      " ",
      faint(changes.filter(Boolean).join(", ")),
    ],
    loop.excerpt && code(`${loop.line}: ${loop.excerpt.text.trim().slice(0, 60)}`),
    ...[loop.trip_count, loop.interval, loop.depth].map(count),
    loop.limit ? [loop.limit, note(`To lift that: ${loop.remedy}`)] : faint("nothing"),
  ];
}

function pragmaRow({ line, text, met, note: remark }) {
  return [line, code(text), outcome(met, met ? "met" : "not met"), remark];
}

function bufferRow({ name, line, width, slots, cuts_valid: valid, cuts_ready: ready }) {
  const cuts = [valid && "valid", ready && "ready"].filter(Boolean).join(" and ");
  return [name ? code(name) : faint("unnamed"), line, width, slots, cuts];
}

// The largest of them, since there may be thousands.
function buffersCard() {
  const MOST_BUFFERS = 20;
  const bits = ({ width, slots }) => width * slots;
  const largest = [...report.buffers].sort((one, other) => bits(other) - bits(one));
  const columns = ["Value", "#Line", "#Bits", "#Slots", "Cuts"];
  return tableCard("Largest buffers", columns, largest.slice(0, MOST_BUFFERS), bufferRow);
}

function measurementCard({ device, area, period_ns: period, fits, path, notes }) {
  const rows = Object.entries(RESOURCES).map(([key, noun]) => [
    `${noun}s`,
    report.area[key],
    area[key],
    data.target.capacity[key],
  ]);
  rows.push(["period, ns", report.estimated_period_ns, period, report.clock_ns]);
  const shown = ([name, ...figures]) => [
    name,
    ...figures.map((each) => (each === null ? "–" : formatted(each))),
  ];
  const steps = path.map(({ name, file, line }) => `${name} (${file}:${line})`);
  return card(
    `Measured for the ${device}`,
    !fits && paragraph(outcome(false, "It does not fit.")),
    table(["", "#Estimated", "#Measured", "#Limit"], rows.map(shown)),
    steps.length > 0 && paragraph(faint("Longest path "), code(steps.join(" → "))),
    notes.map((text) => note(text)),
  );
}

function overviewView() {
  const interfaceRow = ([name, direction, shape, protocol, ports]) => [
    ...[code(name), direction, shape, protocol].map((text) =>
      html("span", { class: "unbroken" }, text),
    ),
    code(ports),
  ];
  const sharingRow = (pool) => [pool.class, pool.operations, pool.units, pool.reason];
  const printed = [
    html("summary", {}, "The summary as it was printed"),
    html("pre", {}, embedded("printed")),
  ];
  return [
    html(
      "div",
      { class: "columns" },
      speedCard(),
      sizeCard(),
      card("What holds it back", obstacle()),
    ),
    report.measured && measurementCard(report.measured),
    tableCard(
      "Loops",
      ["Loop", "Source", "#Iterations", "#Interval", "#Depth", "Limited by"],
      loops,
      loopRow,
    ),
    isElastic && buffersCard(),
    tableCard("Pragmas", ["#Line", "Pragma", "Outcome", "Note"], report.pragmas, pragmaRow),
    tableCard(
      "Function units",
      ["Class", "#Operations", "#Units", "Why"],
      report.sharing,
      sharingRow,
    ),
    tableCard(
      "Interfaces",
      ["Argument", "Direction", "Data", "Protocol", "Ports"],
      data.interfaces,
      interfaceRow,
    ),
    html("details", { class: "card" }, printed),
  ];
}
