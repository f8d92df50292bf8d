// The FSM and the datapath. A large one is shown around one node at a time.

const MOST_NODES_WHOLE = 120;
const MOST_NODES_AROUND = 24;
const MOST_ON_A_SIDE = 5;
const CHARACTER_WIDTH = 7.3;
const TEXT_HEIGHT = 15;
const LONGEST_LABEL = 40;
const SHAPE_HUES = {
  state: 5,
  unit: 0,
  operator: 0,
  register: 2,
  multiplexer: 3,
  memory: 4,
  port: 6,
  other: 1,
};

const shortened = (text) =>
  text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text;

// The first of the texts is its name.
function pictureNode(shape, texts) {
  const lines = texts.map(shortened);
  const width = CHARACTER_WIDTH * greatest(lines, (line) => line.length) + 28;
  const height = TEXT_HEIGHT * lines.length + 12;
  const opensCycles = shape === "register";
  return { name: texts[0], shape, lines, width, height, sources: [], targets: [], opensCycles };
}

function readPicture({ nodes: rows, edges: links, texts }) {
  const nodes = rowsIn(rows, 5).map((row) => {
    const [label, shape, detail, group] = row.map((number) => texts[number - 1]);
    const details = [group, ...(detail?.split("\n") ?? [])].filter(Boolean);
    const node = pictureNode(shape, [label ?? "", ...details]);
    return { ...node, group, excerpt: excerpts[row.at(-1) - 1] };
  });
  const edges = rowsIn(links, 4).map(([tail, head, isControl, label]) => {
    const [from, to] = [nodes[tail - 1], nodes[head - 1]];
    from.targets.push(to);
    to.sources.push(from);
    return { from, to, isControl, label: texts[label - 1]?.replaceAll("\n", " ") };
  });
  return { nodes, edges };
}

// Breadth first, and fairly: a node with a thousand neighbours does not crowd out the others'.
function neighbourhood(centre) {
  const found = new Set([centre]);
  const queue = [centre];
  while (queue.length && found.size < MOST_NODES_AROUND) {
    const node = queue.shift();
    const fresh = (side) => side.filter((other) => !found.has(other)).slice(0, MOST_ON_A_SIDE);
    for (const other of [...fresh(node.sources), ...fresh(node.targets)]) {
      found.add(other);
      queue.push(other);
    }
  }
  return found;
}

function outline({ shape, width, height }) {
  const [x, y] = [width / 2, height / 2];
  if (shape === "multiplexer") return `M${-x},${-y}H${x}L${x - 10},${y}H${10 - x}Z`;
  const radius =
    shape === "state" || shape === "operator" || shape === "port" ? Math.min(y, 13) : 2;
  const corner = (dx, dy) => `a${radius},${radius} 0 0 1 ${dx * radius},${dy * radius}`;
  return (
    `M${radius - x},${-y}H${x - radius}${corner(1, 1)}V${y - radius}${corner(-1, 1)}` +
    `H${radius - x}${corner(-1, -1)}V${radius - y}${corner(1, -1)}Z`
  );
}

function nodeElement(node, kind, choose) {
  const line = (text, index) =>
    svg(
      "text",
      { class: index > 0 && "detail", y: 17 + index * TEXT_HEIGHT - node.height / 2 },
      text,
    );
  return svg(
    "g",
    {
      class: `node ${kind}`,
      role: "button",
      tabindex: 0,
      style: hue(SHAPE_HUES[node.shape]),
      transform: `translate(${node.x},${node.y})`,
      onclick: choose,
      onkeydown: (event) => event.key === "Enter" && choose(),
    },
    svg("path", { d: outline(node) }),
    node.lines.map(line),
  );
}

// Where an edge meets a node: off centre towards where it goes, and further if it runs upwards.
function anchor(node, towards, side, isReversed) {
  const reach = node.width / 2 - 12;
  const lean = (towards.x - node.x) / 5 + (isReversed ? 16 : 0);
  return {
    x: node.x + Math.min(Math.max(lean, -reach), reach),
    y: node.y + (side * node.height) / 2,
  };
}

function edgeCourse({ from, to, upper, lower, bends, isReversed }) {
  if (from === to) {
    const x = from.x + from.width / 2;
    return { d: `M${x},${from.y - 6}c22,-14 22,26 0,12`, x: x + 26, y: from.y + 4 };
  }
  const through = (bend) =>
    [-1, 1].map((side) => ({ x: bend.x, y: bend.y + (side * bend.layerHeight) / 2 }));
  const points = [
    anchor(upper, bends[0] ?? lower, 1, isReversed),
    ...bends.flatMap(through),
    anchor(lower, bends.at(-1) ?? upper, -1, isReversed),
  ];
  if (isReversed) points.reverse();
  const curve = ({ x, y }, index) => {
    const middle = (points[index].y + y) / 2;
    return `C${points[index].x},${middle} ${x},${middle} ${x},${y}`;
  };
  const [start, next] = points;
  const d = `M${start.x},${start.y}${points.slice(1).map(curve).join("")}`;
  const isLeftwards = next.x < start.x - 4;
  const x = (start.x + next.x) / 2 + (isLeftwards ? -10 : 10);
  return { d, x, y: (start.y + next.y) / 2 + (isReversed ? 12 : -4), isLeftwards };
}

function edgeLine(edge) {
  const kinds = `edge ${edge.isControl ? "control" : ""} ${edge.isReversed ? "back" : ""}`;
  return svg("path", { class: kinds, d: edgeCourse(edge).d });
}

function edgeLabel(edge) {
  const { x, y, isLeftwards } = edgeCourse(edge);
  return svg(
    "text",
    { x, y, class: isLeftwards ? "label leftwards" : "label" },
    shortened(edge.label),
  );
}

function diagram(shown, allEdges, centre, choose) {
  const nodes = [...shown];
  const edges = allEdges.filter(({ from, to }) => shown.has(from) && shown.has(to));
  const points = layOut(
    nodes,
    edges.filter(({ from, to }) => from !== to),
  );
  const margin =
    24 + CHARACTER_WIDTH * greatest(edges, (edge) => shortened(edge.label ?? "").length);
  const left = -greatest(points, (point) => point.width / 2 - point.x) - margin;
  const width = greatest(points, (point) => point.x + point.width / 2) + margin + 24 - left;
  const height = greatest(points, (point) => point.y + point.height / 2) + 48;
  const isCut = (node) => [...node.sources, ...node.targets].some((other) => !shown.has(other));
  const kindOf = (node) => `${node === centre ? "centre" : ""} ${isCut(node) ? "cut" : ""}`;
  const arrow = {
    id: "arrow",
    viewBox: "0 0 8 8",
    refX: 8,
    refY: 4,
    markerWidth: 7,
    markerHeight: 7,
    orient: "auto",
  };
  return svg(
    "svg",
    { class: "diagram", width, height, viewBox: `${left} -24 ${width} ${height}` },
    svg("marker", arrow, svg("path", { d: "M0,0L8,4L0,8Z" })),
    edges.map(edgeLine),
    edges.filter((edge) => edge.label).map(edgeLabel),
    nodes.map((node) => nodeElement(node, kindOf(node), () => choose(node))),
  );
}

// Operators and multiplexers have no name. Registers may share one, which the Verilog then numbers.
function inspectNode({ name, shape, group, excerpt }, nodes) {
  const hasNamesake = nodes.filter((node) => node.name === name).length > 1;
  if (["operator", "multiplexer", "other"].includes(shape)) inspectPlace(name, [shape], excerpt);
  else if (shape === "register" && hasNamesake) inspectNamesakes(name, excerpt);
  else inspectSignal(name, [shape, group], excerpt);
}

function pictureView(rows) {
  const { nodes, edges } = readPicture(rows);
  if (!nodes.length) return note("There is nothing to draw.");
  const isWhole = nodes.length <= MOST_NODES_WHOLE;
  const viewport = html("div", { class: "viewport centred" });
  const draw = (centre) => {
    refill(
      viewport,
      diagram(isWhole ? new Set(nodes) : neighbourhood(centre), edges, centre, choose),
    );
    requestAnimationFrame(() =>
      viewport.querySelector(".centre")?.scrollIntoView({ block: "center", inline: "center" }),
    );
  };
  // Each click on a node brings the next few of its neighbours.
  const choose = (node) => {
    for (const side of [node.sources, node.targets]) side.push(...side.splice(0, MOST_ON_A_SIDE));
    inspectNode(node, nodes);
    draw(node);
    viewport.querySelector(".centre").focus({ preventScroll: true });
  };
  const find = (text) => {
    const found = findByName(nodes, text);
    if (found) choose(found);
    return found;
  };
  draw(isWhole ? null : (nodes.find((node) => node.shape === "unit") ?? nodes[0]));
  const shapes = [...new Set(nodes.map((node) => node.shape))].filter((shape) => shape !== "other");
  const advice = isWhole
    ? "Click a node for its Verilog."
    : `The neighbours of one of ${formatted(nodes.length)} nodes. A dashed one has more: click it for the next few.`;
  return [
    toolbar(
      searchBox("Find by name", find),
      checkbox("Fit to the window", false, (isOn) => viewport.classList.toggle("fitted", isOn)),
      faint(advice),
    ),
    viewport,
    legend(...shapes.map((shape) => [swatch(SHAPE_HUES[shape]), shape])),
  ];
}
