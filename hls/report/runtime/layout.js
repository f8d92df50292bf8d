// A layered layout, from the top down, for diagrams of up to a few hundred nodes.
//
// Nodes have a `width` and a `height`, and get the `x` and `y` of their centres. Edges have `from`
// and `to`, and get `bends`: a point in each layer between their `upper` and `lower` ends.

const LAYER_GAP = 44;
const NODE_GAP = 32;
const BEND_GAP = 10;
const SWEEPS = 8;
const STRAIGHTENING_SWEEPS = 3;

// What can be reached from the roots, depth first, in reverse postorder.
function reachedFrom(roots, edges) {
  const leaving = groupBy(edges, (edge) => edge.from);
  const seen = new Set();
  const finished = [];
  const visit = (node) => {
    if (seen.has(node)) return;
    seen.add(node);
    for (const edge of leaving.get(node) ?? []) visit(edge.to);
    finished.push(node);
  };
  roots.forEach(visit);
  return finished.reverse();
}

// An edge that goes back in this order closes a cycle. Where it can, it is one into a node that
// `opensCycles`, which puts registers above the units that read and write them.
function forwardOrder(nodes, allEdges) {
  const openers = nodes.filter((node) => node.opensCycles);
  const reach = new Map(openers.map((node) => [node, new Set(reachedFrom([node], allEdges))]));
  const edges = allEdges.filter(({ from, to }) => !reach.get(to)?.has(from));
  const targets = new Set(edges.map((edge) => edge.to));
  return reachedFrom([...nodes.filter((node) => !targets.has(node)), ...nodes], edges);
}

function assignLayers(nodes, edges) {
  const order = forwardOrder(nodes, edges);
  order.forEach((node, position) =>
    Object.assign(node, { position, layer: 0, above: [], below: [] }),
  );
  for (const edge of edges) {
    edge.isReversed = edge.from.position > edge.to.position;
    [edge.upper, edge.lower] = edge.isReversed ? [edge.to, edge.from] : [edge.from, edge.to];
  }
  const [down, up] = ["upper", "lower"].map((end) => groupBy(edges, (edge) => edge[end]));
  for (const node of order)
    node.layer = greatest(up.get(node) ?? [], (edge) => edge.upper.layer + 1);
  for (const node of order.reverse()) {
    const outgoing = down.get(node) ?? [];
    if (outgoing.length > (up.get(node)?.length ?? 0)) {
      node.layer = Math.min(...outgoing.map((edge) => edge.lower.layer)) - 1;
    }
  }
}

function addBends(edge) {
  edge.bends = [];
  for (let layer = edge.upper.layer + 1; layer < edge.lower.layer; layer++) {
    edge.bends.push({ edge, layer, width: BEND_GAP - NODE_GAP, height: 0, above: [], below: [] });
  }
  [edge.upper, ...edge.bends, edge.lower].reduce((upper, lower) => {
    upper.below.push(lower);
    lower.above.push(upper);
    return lower;
  });
}

// Each node goes as near to its neighbours' mean as it can: halfway between where it lands when
// the layer is packed from the left and from the right.
function settle(layer, neighboursOf) {
  for (const node of layer) {
    const neighbours = neighboursOf(node);
    node.wish = neighbours.length
      ? sum(neighbours, (other) => other.x) / neighbours.length
      : node.x;
  }
  layer.sort((one, other) => one.wish - other.wish);
  const packed = (nodes, direction) => {
    let edge = -Infinity;
    return nodes.map((node) => {
      const x = Math.max(direction * node.wish, edge + node.width / 2);
      edge = x + node.width / 2 + NODE_GAP;
      return direction * x;
    });
  };
  const [fromLeft, fromRight] = [packed(layer, 1), packed(layer.toReversed(), -1).reverse()];
  layer.forEach((node, index) => (node.x = (fromLeft[index] + fromRight[index]) / 2));
}

// Long edges run straight, as far out as they have to go anywhere.
function outermostBend({ upper, lower, bends }) {
  const offset = (bend) => Math.abs(bend.x - (upper.x + lower.x) / 2);
  return bends.reduce((far, bend) => (offset(bend) > offset(far) ? bend : far));
}

// Gives all the points that were placed. Edges from a node to itself are not for this.
function layOut(nodes, edges) {
  assignLayers(nodes, edges);
  edges.forEach(addBends);
  const points = [...nodes, ...edges.flatMap((edge) => edge.bends)];
  points.forEach((point) => (point.x = 0));
  const layers = [...groupBy(points, (point) => point.layer)]
    .sort(([one], [other]) => one - other)
    .map(([, layer]) => layer);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const layer of layers) settle(layer, (node) => node.above);
    for (const layer of layers.toReversed())
      settle(layer, (node) => [...node.below, ...node.above]);
  }
  for (let sweep = 0; sweep < STRAIGHTENING_SWEEPS; sweep++) {
    for (const layer of layers)
      settle(layer, (point) => (point.edge ? [outermostBend(point.edge)] : []));
  }
  let top = 0;
  for (const layer of layers) {
    const height = greatest(layer, (node) => node.height);
    for (const node of layer) Object.assign(node, { y: top + height / 2, layerHeight: height });
    top += height + LAYER_GAP;
  }
  return points;
}
