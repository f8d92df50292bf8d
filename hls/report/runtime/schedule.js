// When each operation of a block runs, how far it could move, and on which unit.

const stepNames = (block) => Array.from({ length: block.steps }, (_, step) => String(step));
const byName = new Intl.Collator("en", { numeric: true }).compare;

function blockMenu() {
  const title = ({ name, steps, interval, operations: own }) =>
    `${name}: ${counted(own.length, "operation")}, ${counted(steps, "step")}` +
    (interval ? `, interval ${interval}` : "");
  return menu("Block", blocks.map(title), blocks.indexOf(state.block), (index) => {
    state.block = blocks[index];
    showView();
    document.querySelector("main select").focus();
  });
}

function operationBar(operation, steps, label) {
  const { start, isCritical } = operation;
  const choose = () => inspectOperation(operation);
  return {
    operation,
    start,
    end: start + steps,
    label,
    isCritical,
    hue: classHue(operation.class),
    choose,
  };
}

function rowsByOperation(shown) {
  return shown
    .sort((one, other) => one.start - other.start)
    .map((operation) => {
      const { name, opcode, steps, asap, alap } = operation;
      const bar = { ...operationBar(operation, steps, opcode), frame: [asap, alap + steps] };
      return { label: name, bars: [bar] };
    });
}

// A pipelined unit is free again before its result is there. Units and ports that the Verilog names
// come before the logic that one operation has to itself.
function rowsByUnit(shown) {
  const barOf = (operation) => ({
    ...operationBar(operation, operation.occupancy, operation.name),
    frame: [operation.start, operation.start + operation.steps],
  });
  const isNamed = ([{ unit }]) => Number(unit !== null && !unit.includes("."));
  return [...groupBy(shown, (operation) => operation.unit ?? operation.class)]
    .sort(([one, its], [other, theirs]) => isNamed(theirs) - isNamed(its) || byName(one, other))
    .flatMap(([unit, hosted]) => packRows(unit, hosted.map(barOf)));
}

// The selection's dependences, and those that make up the critical path.
function dependenceLinks({ operation: to }) {
  if (to === state.operation) {
    return [
      ...to.sources.map((from) => ({ from, to })),
      ...to.users.map((user) => ({ from: to, to: user })),
    ];
  }
  const isTight = (from) => from.isCritical && to.asap <= from.asap + from.steps;
  return to.isCritical
    ? to.sources.filter(isTight).map((from) => ({ from, to, isCritical: true }))
    : [];
}

const isShown = (operation) =>
  !state.hiddenClasses.has(operation.class) && (operation.isCritical || !state.showsOnlyCritical);

function scheduleChart() {
  const shown = state.block.operations.filter(isShown);
  const rows = state.groupsByUnit ? rowsByUnit(shown) : rowsByOperation(shown);
  const names = stepNames(state.block);
  return new Chart({ name: "Operations", rows, stepNames: names, linksOf: dependenceLinks })
    .element;
}

function scheduleView() {
  let chart = scheduleChart();
  const redrawAfter = (change) => (isOn) => {
    change(isOn);
    chart.replaceWith((chart = scheduleChart()));
  };
  const option = (label, key) =>
    checkbox(
      label,
      state[key],
      redrawAfter((isOn) => (state[key] = isOn)),
    );
  const classBox = ([name, members]) =>
    checkbox(
      html("span", {}, swatch(classHue(name)), `${name} `, faint(formatted(members.length))),
      !state.hiddenClasses.has(name),
      redrawAfter((isOn) => state.hiddenClasses[isOn ? "delete" : "add"](name)),
    );
  const find = (text) => {
    const found = findByName(operations, text);
    if (found) showOperation(found);
    return found;
  };
  return [
    toolbar(
      blockMenu(),
      [...groupBy(state.block.operations, (operation) => operation.class)].map(classBox),
      option("Group by unit", "groupsByUnit"),
      option("Critical path only", "showsOnlyCritical"),
      searchBox("Find by name", find),
    ),
    chart,
    legend(
      [
        html("span", { class: "key frame" }),
        "mobility, from ASAP to ALAP; by unit, until the result is there",
      ],
      [html("span", { class: "key critical" }), "critical path"],
      "Click an operation, or use the arrow keys, for its source and its Verilog.",
    ),
  ];
}

function showBlock(block) {
  state.block = block;
  goTo("schedule");
}

function showOperation(operation) {
  const isThere =
    location.hash === "#schedule" && operation.block === state.block && isShown(operation);
  state.hiddenClasses.delete(operation.class);
  state.showsOnlyCritical &&= operation.isCritical;
  if (!isThere) showBlock(operation.block);
  inspectOperation(operation);
}
