// Joins TOP.json with the rows of html_data.c into objects that point to each other.

const report = JSON.parse(embedded("json"));
const data = JSON.parse(embedded("data"));
const verilogLines = embedded("verilog").split("\n");

const numbersIn = (text) => JSON.parse(`[${text}]`);

function rowsIn(text, length) {
  const numbers = numbersIn(text);
  const row = (_, index) => numbers.slice(index * length, (index + 1) * length);
  return Array.from({ length: numbers.length / length }, row);
}

// Each is six numbers and two lists that end with a zero.
function* operationRows(text) {
  const numbers = numbersIn(text);
  for (let start = 0; start < numbers.length; ) {
    const middle = numbers.indexOf(0, start + 6);
    const end = numbers.indexOf(0, middle + 1);
    const lists = [numbers.slice(start + 6, middle), numbers.slice(middle + 1, end)];
    yield [...numbers.slice(start, start + 6), ...lists];
    start = end + 1;
  }
}

const excerptTexts = embedded("excerpts").split("\n");
const excerpts = rowsIn(data.excerpts, 2).map(([file, line], index) => ({
  file: data.files[file] ?? "source",
  line,
  text: excerptTexts[index],
}));
const placeName = (excerpt) => `${excerpt.file}:${excerpt.line}`;

const RESOURCES = { lut: "LUT", ff: "flip-flop", dsp: "DSP block", bram: "block RAM" };
const weigh = (area) => sum(Object.keys(RESOURCES), (key) => area[key] * data.target.weights[key]);

const items = data.items.map(([group, name, count, lut, ff, dsp, bram, lines]) => {
  const area = { lut, ff, dsp, bram };
  return {
    group,
    name: name ?? "unnamed",
    count,
    area,
    weight: weigh(area),
    lines: numbersIn(lines),
  };
});

const operations = [];

function addOperation(block, row) {
  const [excerpt, column, latency, occupancy, resource, item, sources, lines] = row;
  const listed = report.operations[operations.length];
  const operation = Object.assign(listed, {
    name: listed.name ?? listed.opcode,
    block,
    excerpt: excerpts[excerpt - 1],
    column,
    steps: Math.max(latency, occupancy, 1),
    occupancy: Math.max(occupancy, 1),
    pool: data.resources[resource - 1] ?? listed.class,
    item: items[item - 1],
    sources,
    users: [],
    lines,
  });
  operations.push(operation);
  return operation;
}

// The longest chains of dependences are those with the least mobility. That is zero unless the
// block waits for units or ports.
function markCritical(block) {
  const least = block.operations.reduce((low, each) => Math.min(low, each.mobility), Infinity);
  for (const operation of block.operations) operation.isCritical = operation.mobility === least;
}

// An elastic circuit has no schedule, and so no blocks or operations to show.
const isElastic = report.style === "elastic";

const blocks = (report.blocks ?? []).map((block, index) => {
  const { interval, lifetimes, operations: rows } = data.blocks[index];
  const name = [block.task, block.name ?? `block ${index}`].filter(Boolean).join(": ");
  Object.assign(block, { name, interval, lifetimes });
  block.operations = Array.from(operationRows(rows), (row) => addOperation(block, row));
  markCritical(block);
  return block;
});

for (const operation of operations) {
  operation.sources = [...new Set(operation.sources)].map((number) => operations[number - 1]);
  for (const source of operation.sources) source.users.push(operation);
}

const loopsByHeader = new Map(); // outer ones come first
const loops = report.loops.map((listed, index) => {
  const [header, outer, excerpt] = data.loops[index];
  const loop = { ...listed, block: blocks[header], outer: loopsByHeader.get(outer) };
  loop.excerpt = excerpts[excerpt - 1];
  loopsByHeader.set(header, loop);
  if (loop.block) loop.block.loop = loop;
  return loop;
});

const CLASS_HUES = { alu: 0, logic: 1, memory: 4, mul: 3, div: 5 };
const classHue = (name) => (Object.hasOwn(CLASS_HUES, name) ? CLASS_HUES[name] : 2);

const busiestBlock = (among) =>
  among.reduce((most, each) => (each.operations.length > most.operations.length ? each : most));

// What the views share, and keep while another is shown.
const state = {
  block: isElastic ? null : busiestBlock(blocks),
  operation: null,
  hiddenClasses: new Set(),
  groupsByUnit: false,
  showsOnlyCritical: false,
  showsContext: false,
};
