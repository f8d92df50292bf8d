// Where the area goes, by kind of part and then by part.

const ITEMS_AT_FIRST = 8;
const MORE_ITEMS = 200;
const COUNT_NOUNS = ["operation", "operation", "bit", "input"]; // by AreaGroup
const totalWeight = weigh(report.area);

const areaGroups = data.groups
  .map((name, group) => {
    const members = items.filter((item) => item.group === group && item.weight > 0);
    const part = (key) => [key, sum(members, (item) => item.area[key])];
    const area = Object.fromEntries(Object.keys(RESOURCES).map(part));
    members.sort((one, other) => other.weight - one.weight);
    return { name, group, members, area, weight: weigh(area) };
  })
  .filter(({ members }) => members.length)
  .sort((one, other) => other.weight - one.weight);

function areaStack() {
  const piece = ({ name, group, weight }) =>
    html("div", { style: `flex: ${weight}; ${hue(group)}`, title: name });
  const entry = ({ name, group, weight }) => [
    swatch(group),
    `${name} ${percent(weight, totalWeight)}`,
  ];
  return [html("div", { class: "stack" }, areaGroups.map(piece)), legend(...areaGroups.map(entry))];
}

function areaRow(kind, label, { area, weight, group }) {
  const cell = (text) => html("td", { class: "number" }, text);
  const style = `width: ${(100 * weight) / totalWeight}%; ${hue(group)}`;
  return html(
    "tr",
    { class: kind },
    html("td", {}, label),
    Object.keys(RESOURCES).map((key) => cell(area[key] ? formatted(area[key]) : "")),
    cell(percent(weight, totalWeight)),
    html("td", {}, group !== undefined && html("div", { class: "share", style })),
  );
}

function itemRow(item) {
  const count = item.count > 0 && counted(item.count, COUNT_NOUNS[item.group]);
  const isInVerilog = !item.name.includes(" ") && data.groups[item.group] !== "Bus adapters";
  const name = isInVerilog ? button(item.name, () => inspectSignal(item.name, [count])) : item.name;
  return areaRow("item", [name, " ", faint(count)], item);
}

function itemRows(members, count) {
  const rest = members.slice(count);
  const rows = members.slice(0, count).map(itemRow);
  if (!rest.length) return rows;
  const more = button(`${formatted(rest.length)} more`, () => {
    const added = itemRows(rest, MORE_ITEMS);
    more.closest("tr").replaceWith(...added);
    added[0].querySelector("button")?.focus();
  });
  return [...rows, html("tr", { class: "item" }, html("td", {}, more))];
}

function areaView() {
  const nouns = Object.values(RESOURCES);
  const parts = table(["Part", ...nouns.map((noun) => `#${noun}s`), "#Share", ""], []);
  const groupRows = (group) => [
    areaRow("total group", [swatch(group.group), group.name], group),
    itemRows(group.members, ITEMS_AT_FIRST),
  ];
  fill(parts, { class: "parts" }, [
    areaGroups.map(groupRows),
    areaRow("total", "Estimate", { area: report.area, weight: totalWeight }),
  ]);
  const weights = Object.entries(RESOURCES).map(
    ([key, noun]) => `a ${noun} as ${formatted(data.target.weights[key])}`,
  );
  return [
    card("Estimated area", areaStack()),
    card("Parts", parts, note(`Shares count ${weights.join(", ")}.`)),
  ];
}
