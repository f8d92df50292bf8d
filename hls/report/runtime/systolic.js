// A system of recurrences: its schedule, its array, and its equations in time and space.

const MOST_CELLS_A_SIDE = 8;
const CELL_PITCH = 84;
const CELL_SIDE = 40;
const POINT_PITCH = 54;

const subscripted = ({ name, indices }) => (indices.length ? `${name}[${indices.join(", ")}]` : name);
const linkHue = (number) => [0, 5, 2, 3, 4, 6][number % 6];

function scheduleCard(system) {
  const values = Object.entries(system.parameters).map(([name, value]) => `${name} = ${value}`);
  return card(
    system.given ? "The given schedule" : "The simplest class of schedule",
    figure(system.class, system.steps ? counted(system.steps, "step") : ""),
    values.length > 0 && paragraph("With ", code(values.join(", ")), "."),
    system.projection && paragraph("Projected along ", code(`(${system.projection.join(", ")})`), "."),
  );
}

function utilizationCard({ array, why_no_array: reason }) {
  if (!array) return card("Hardware", figure("loops", ""), paragraph(`No array: ${reason}.`));
  return card(
    `An array of ${array.rows} × ${array.columns} cells`,
    figure(percent(array.utilization, 1), "utilization"),
    paragraph(
      `${counted(array.points, "point")} in ${counted(array.steps, "step")}, ` +
        `as ${counted(array.tiles[0] * array.tiles[1], "tile")}.`,
    ),
  );
}

const sheet = (width, height, ...children) =>
  html(
    "div",
    { class: "scrolled centred" },
    svg("svg", { class: "diagram", width, viewBox: `0 0 ${width} ${height}`, style: "max-width: 100%" }, children),
  );

// A dashed line through each group of spots that have the same time.
function isotemporalLines(spots) {
  return [...groupBy(spots, (spot) => spot.time).values()].map((group) => {
    group.sort((one, other) => one.x - other.x || one.y - other.y);
    const d = `M${group.map(({ x, y }) => `${x},${y}`).join("L")}`;
    return svg("path", { d, style: "fill: none; stroke: var(--accent); stroke-dasharray: 3 4" });
  });
}

// Links side by side keep their distance by `lane`.
function linkArrow(spot, [down, right], lane, number) {
  const length = Math.hypot(down, right) * CELL_PITCH;
  const margin = Math.hypot(down, right) * (CELL_SIDE / 2);
  const angle = (Math.atan2(down, right) * 180) / Math.PI;
  return svg("path", {
    d: `M${margin},${lane}H${length - margin - 1}m-6,-3l6,3l-6,3`,
    transform: `translate(${spot.x},${spot.y}) rotate(${angle})`,
    style: `${hue(linkHue(number))} fill: none; stroke: var(--hue); stroke-width: 2`,
  });
}

function labelledSpot({ x, y }, label, width, height, radius) {
  const style = "fill: var(--wash); stroke: var(--accent)";
  return [
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: radius, style }),
    svg("text", { x, y: y + 4 }, label),
  ];
}

function arrayCard({ array, dependences, variables }) {
  if (!array) return null;
  const isLine = array.columns === 1; // drawn across the page
  const across = (pair) => (isLine ? [pair[1] ?? 0, pair[0]] : pair);
  const [rows, columns] = across([array.rows, array.columns]).map((count) =>
    Math.min(count, MOST_CELLS_A_SIDE),
  );
  const skews = across(array.skews);
  const spots = Array.from({ length: rows * columns }, (_, index) => {
    const [row, column] = [Math.floor(index / columns), index % columns];
    const [x, y] = [column, row].map((place) => (place + 0.5) * CELL_PITCH);
    return { row, column, x, y, time: row * skews[0] + column * skews[1] };
  });
  const links = dependences.filter(({ link }) => link?.some(Boolean));
  const arrows = links.map(({ link }, number) => {
    const step = across(link);
    const peers = links.filter((other) => `${other.link}` === `${link}`);
    const lane = 8 * (peers.indexOf(links[number]) - (peers.length - 1) / 2);
    const fits = (place, count) => place >= 0 && place < count;
    return spots
      .filter(({ row, column }) => fits(row + step[0], rows) && fits(column + step[1], columns))
      .map((spot) => linkArrow(spot, step, lane, number));
  });
  const entry = ({ read, reader, delay }, number) => [
    swatch(linkHue(number)),
    `${variables[read].name} → ${variables[reader].name}, delay ${delay}`,
  ];
  const isCut = rows * columns < array.rows * array.columns;
  return card(
    `${isCut ? "A corner of the" : "The"} array, and the steps by which each cell lags the first`,
    sheet(
      columns * CELL_PITCH,
      rows * CELL_PITCH,
      isotemporalLines(spots),
      arrows,
      spots.map((spot) => labelledSpot(spot, `${spot.time}`, CELL_SIDE, CELL_SIDE, 3)),
    ),
    legend(...links.map(entry), "dashed: isotemporal lines"),
  );
}

function cornerCard(variable, points) {
  if (!points.length) return null;
  const count = variable.indices.length;
  const placeOf = (point) => (count > 1 ? point.slice(0, 2) : [0, point[0]]);
  const least = [0, 1].map((axis) => Math.min(...points.map((point) => placeOf(point)[axis])));
  const spots = points.map((point) => {
    const [y, x] = placeOf(point).map((place, axis) => (place - least[axis] + 0.5) * POINT_PITCH);
    return { x, y, time: point[count], label: point.slice(count).join(",") };
  });
  const [first, second, ...others] = variable.indices;
  const fixed = others.map((name, index) => `, at ${name} = ${points[0][index + 2]}`).join("");
  return card(
    `Isotemporal lines of ${subscripted(variable)}, at ${variable.time}`,
    sheet(
      greatest(spots, ({ x }) => x) + POINT_PITCH / 2,
      greatest(spots, ({ y }) => y) + POINT_PITCH / 2,
      isotemporalLines(spots),
      spots.map((spot) =>
        labelledSpot(spot, spot.label, CHARACTER_WIDTH * spot.label.length + 10, 20, 10),
      ),
    ),
    note(
      count > 1 ? `${first} runs down from ${least[0]} and ${second}` : first,
      ` runs across from ${least[1]}${fixed}.`,
    ),
  );
}

function dependenceCard({ variables, dependences }) {
  if (variables.length > MOST_NODES_WHOLE || dependences.length > MOST_ARCS_DRAWN) return null;
  const readsOf = groupBy(dependences, ({ reader }) => reader);
  const nodes = variables.map((variable, index) =>
    pictureNode(variable.kind === "local" ? "unit" : "port", [
      subscripted(variable),
      ...(readsOf.get(index) ?? []).map(({ read, label }) => `${variables[read].name} ${label}`),
    ]),
  );
  const parallel = groupBy(dependences, ({ read, reader }) => `${read} ${reader}`);
  const edges = [...parallel.values()].map(([{ read, reader }]) => ({
    from: nodes[read],
    to: nodes[reader],
  }));
  return card(
    "The reduced dependence graph: what each variable reads, at a (distance) or a [point]",
    html("div", { class: "scrolled centred" }, diagram(new Set(nodes), edges, null, () => {})),
  );
}

function systolicView(system) {
  const { variables } = system;
  const variableRow = (variable) => [
    code(subscripted(variable)),
    code(variable.time),
    code(variable.basis ?? ""),
    variable.moduli?.join(" × ") ?? "",
  ];
  return [
    html("div", { class: "columns" }, scheduleCard(system), utilizationCard(system)),
    html(
      "div",
      { class: "columns" },
      arrayCard(system),
      system.corners.map(({ variable, points }) => cornerCard(variables[variable], points)),
    ),
    tableCard(
      "Variables",
      ["Variable", "Time", "Change of basis", "Storage as loops"],
      variables.filter(({ time }) => time),
      variableRow,
    ),
    tableCard("Equations in the new basis", ["Equation", "Domain"], system.equations, (row) => [
      code(row.equation),
      code(row.domain),
    ]),
    dependenceCard(system),
  ];
}
