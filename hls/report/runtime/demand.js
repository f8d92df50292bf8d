// Distribution graphs: the units that each step is expected to need if every operation is equally
// likely to start anywhere from ASAP to ALAP, against the units that the schedule uses.

function demandOf(members, steps, window) {
  const demand = new Array(steps).fill(0);
  for (const operation of members) {
    const [first, last] = window(operation);
    for (let start = first; start <= last; start++) {
      const end = Math.min(start + operation.occupancy, steps);
      for (let step = start; step < end; step++) demand[step] += 1 / (last - first + 1);
    }
  }
  return demand;
}

// The force-directed scheduler gives the graphs that it worked from.
function expectedDemand(block, pool, members) {
  const given = block.distributions.filter((graph) => graph.class === pool);
  if (!given.length) return demandOf(members, block.steps, ({ asap, alap }) => [asap, alap]);
  return stepNames(block).map((_, step) => sum(given, (graph) => graph.units[step] ?? 0));
}

function demandCard(block, pool, members) {
  const MOST_TICKS = 16;
  const expected = expectedDemand(block, pool, members);
  const used = demandOf(members, block.steps, ({ start }) => [start, start]);
  const [mostExpected, mostUsed] = [expected, used].map((demand) => greatest(demand, Number));
  const top = 1.05 * Math.max(mostExpected, mostUsed, 1);
  const column = (units, step) =>
    svg(
      "rect",
      { class: "used", x: step + 0.1, width: 0.8, y: top - units, height: units },
      svg("title", {}, `step ${step}: ${units} used, ${formatted(expected[step])} expected`),
    );
  const line = expected.map((units, step) => `${step ? "V" : "M0,"}${top - units}h1`).join("");
  const stride = Math.ceil(block.steps / MOST_TICKS);
  const tick = (name, step) => {
    const style = `flex: ${Math.min(stride, block.steps - step)} 0 0; min-width: 0;`;
    return (
      step % stride === 0 &&
      html("span", { style: style + (stride > 1 ? "" : "text-align: center") }, name)
    );
  };
  const viewBox = `0 0 ${block.steps} ${top}`;
  const title = `${pool}: at most ${mostUsed} used and ${formatted(mostExpected)} expected`;
  return card(
    title,
    svg(
      "svg",
      {
        class: "plot",
        role: "img",
        "aria-label": title,
        viewBox,
        preserveAspectRatio: "none",
        style: hue(classHue(members[0].class)),
      },
      used.map(column),
      svg("path", { class: "expected", d: line }),
    ),
    html("div", { class: "axis" }, stepNames(block).map(tick)),
  );
}

function demandView() {
  const { block } = state;
  const pools = groupBy(
    block.operations.filter((each) => each.class !== "logic"),
    (each) => each.pool,
  );
  return [
    toolbar(
      blockMenu(),
      faint(
        "Bars are the units or ports used in each step. The line is the demand to expect from the operations' mobility.",
      ),
    ),
    [...pools].map(([pool, members]) => demandCard(block, pool, members)),
    !pools.size && note("This block needs no function unit and no port."),
  ];
}
