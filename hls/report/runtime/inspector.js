// The panel at the bottom: the source and the Verilog of whatever was clicked.

const inspector = document.getElementById("inspector");
const MOST_LINES = 300;
const LONGEST_LINE = 400;
const MOST_NEIGHBOURS = 16;

function codeLine(number, content, kind) {
  return html("div", { class: `line ${kind}` }, html("span", {}, number), code(content));
}

// Marks the token at a column, which counts bytes. Of a very long line it keeps the part around.
function markedText(text, column) {
  if (!column) return text.trim().slice(0, LONGEST_LINE);
  const before = new TextDecoder().decode(new TextEncoder().encode(text).subarray(0, column - 1));
  const rest = text.slice(before.length, before.length + LONGEST_LINE);
  const [token] = rest.match(/^(\w+|[-+*/%&|^<>=!]+|.?)/u);
  return [
    before.trimStart().slice(-LONGEST_LINE),
    html("mark", {}, token),
    rest.slice(token.length),
  ];
}

function sourceListing(excerpt, column) {
  if (!excerpt) return note("It comes from no one line of the source.");
  return [
    html("h2", {}, placeName(excerpt)),
    excerpt.text
      ? codeLine(excerpt.line, markedText(excerpt.text, column), "own")
      : note("That file was not at hand when the report was written."),
  ];
}

// From pairs of a first and a last line.
function lineNumbers(spans) {
  const numbers = new Set();
  for (let index = 0; index < spans.length; index += 2) {
    for (let line = spans[index]; line <= spans[index + 1]; line++) numbers.add(line);
  }
  return [...numbers];
}

function linesThat(test) {
  return verilogLines.flatMap((text, index) => (test(text) ? [index + 1] : []));
}

function linesCiting({ file, line }) {
  return linesThat(
    (text) => text.endsWith(` ${file}:${line}`) || text.endsWith(`"${file}":${line}`),
  );
}

function linesNaming(name) {
  return linesThat((text) => text.includes(name) && text.split(/\W+/).includes(name));
}

function verilogListing(title, own, shared) {
  const kinds = new Map(own.slice(0, MOST_LINES).map((line) => [line, "own"]));
  const add = (line, kind) => kinds.has(line) || kinds.set(line, kind);
  for (const line of shared.slice(0, MOST_LINES)) add(line, "shared");
  for (const line of state.showsContext ? [...kinds.keys()] : []) {
    for (let near = Math.max(line - 3, 1); near <= line + 3; near++) add(near, "around");
  }
  const lines = [...kinds.keys()].sort((one, other) => one - other);
  const leftOut = sum([own, shared], (list) => Math.max(list.length - MOST_LINES, 0));
  const kindOf = (line) => kinds.get(line) + (kinds.has(line - 1) ? "" : " after-gap");
  return [
    html("h2", {}, `${report.top}.v: ${title}`),
    lines.map((line) => codeLine(line, verilogLines[line - 1], kindOf(line))),
    !lines.length && note("There are none."),
    leftOut > 0 && note(`and ${counted(leftOut, "more line")}`),
  ];
}

function closeInspector() {
  inspector.hidden = true;
  state.operation = null;
  document.dispatchEvent(new Event("selection"));
}

// `own` and `shared` are numbers of lines of the Verilog.
function inspect({ name, facts = [], source, title, own, shared = [] }) {
  const verilog = html("section", { id: "its-verilog", tabindex: 0 });
  const draw = (showsContext) => {
    state.showsContext = showsContext;
    refill(verilog, verilogListing(title, own, shared));
  };
  draw(state.showsContext);
  refill(
    inspector,
    toolbar(
      html("strong", {}, name),
      facts.filter(Boolean).map((fact) => faint(fact)),
      toolbar(checkbox("Lines around", state.showsContext, draw), button("Close", closeInspector)),
    ),
    html("section", { id: "its-source" }, source),
    verilog,
  );
  inspector.hidden = false;
}

function neighbourList(title, neighbours) {
  const shown = neighbours.slice(0, MOST_NEIGHBOURS);
  return (
    shown.length > 0 &&
    html(
      "p",
      {},
      faint(`${title} `),
      shown.map((other) => button(other.name, () => showOperation(other))),
      shown.length < neighbours.length && faint(`and ${neighbours.length - shown.length} more`),
    )
  );
}

// The builder may have merged an operation into others. Its source line then leads to them.
function verilogOf({ lines, item, excerpt }) {
  if (!lines.length && excerpt) {
    return {
      title: "merged into other logic; the lines from its source line",
      own: linesCiting(excerpt),
    };
  }
  const title = item ? `its own lines, highlighted, and those of ${item.name}` : "what computes it";
  return { title, own: lineNumbers(lines), shared: lineNumbers(item?.lines ?? []) };
}

function inspectOperation(operation) {
  const { name, opcode, width, start, steps, asap, alap, unit, isCritical } = operation;
  state.operation = operation;
  inspect({
    name,
    facts: [
      width ? `${width}-bit ${opcode}` : opcode,
      unit && `on ${unit}`,
      steps > 1 ? `steps ${start} to ${start + steps - 1}` : `step ${start}`,
      `ASAP ${asap}, ALAP ${alap}`,
      isCritical && "on the critical path",
    ],
    source: [
      sourceListing(operation.excerpt, operation.column),
      neighbourList("Reads", operation.sources),
      neighbourList("Read by", operation.users),
    ],
    ...verilogOf(operation),
  });
  document.dispatchEvent(new Event("selection"));
}

function inspectPlace(name, facts, excerpt) {
  const own = excerpt ? linesCiting(excerpt) : [];
  inspect({
    name,
    facts,
    source: sourceListing(excerpt),
    title: "the lines from that source line",
    own,
  });
}

function inspectSignal(name, facts, excerpt) {
  const owned = items.find((item) => item.name === name && item.lines.length);
  const hosted = owned ? operations.filter((operation) => operation.item === owned) : [];
  inspect({
    name,
    facts,
    source: [(excerpt || !hosted.length) && sourceListing(excerpt), neighbourList("Runs", hosted)],
    title: owned ? "its lines" : "the lines that name it",
    own: owned ? lineNumbers(owned.lines) : linesNaming(name),
  });
}

function inspectNamesakes(name, excerpt) {
  const hasStem = (word) => word.replace(/_\d+$/, "") === name;
  const own = linesThat((text) => text.includes(name) && text.split(/\W+/).some(hasStem));
  inspect({ name, source: sourceListing(excerpt), title: "all the registers of that name", own });
}

function placeButton(excerpt) {
  const name = placeName(excerpt);
  return button(name, () => inspectPlace(name, [], excerpt));
}
