// Builds elements. A string among the children always becomes a text node.

function fill(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== false && child != null) node.append(child);
  }
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function refill(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

const numberFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const formatted = (number) => numberFormat.format(number);
const counted = (count, noun) => `${formatted(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (part, whole) =>
  part > 0 && part < whole / 100 ? "<1%" : `${Math.round((100 * part) / (whole || 1))}%`;
const hue = (number) => `--hue: var(--hue${number % 7});`;

const card = (title, ...children) =>
  html("section", { class: "card" }, html("h2", {}, title), children);
const figure = (value, unit) =>
  html("div", { class: "figure" }, value, " ", html("small", {}, unit));
const paragraph = (...children) => html("p", {}, children);
const faint = (...children) => html("span", { class: "faint" }, children);
const note = (...children) => html("p", { class: "faint" }, children);
const code = (text) => html("code", {}, text);
const swatch = (number) => html("span", { class: "swatch", style: hue(number) });
const button = (label, onclick) => html("button", { type: "button", onclick }, label);
const toolbar = (...children) => html("div", { class: "toolbar" }, children);
const legend = (...entries) =>
  html(
    "div",
    { class: "legend" },
    entries.map((entry) => html("span", {}, entry)),
  );

function checkbox(label, checked, change) {
  const onchange = (event) => change(event.target.checked);
  return html("label", {}, html("input", { type: "checkbox", checked, onchange }), label);
}

function menu(label, options, chosen, change) {
  const onchange = (event) => change(event.target.selectedIndex);
  const entries = options.map((text, index) =>
    html("option", { selected: index === chosen }, text),
  );
  return html(
    "label",
    {},
    faint(label),
    html("select", { "aria-label": label, onchange }, entries),
  );
}

// Calls `find` with the lower-case text, at each Enter.
function searchBox(label, find) {
  const onkeydown = ({ key, target }) => {
    if (key !== "Enter" || !target.value) return;
    target.classList.toggle("bad", !find(target.value.toLowerCase()));
  };
  return html("input", { type: "search", placeholder: label, "aria-label": label, onkeydown });
}

// The one with just that name, else the first whose name has it.
function findByName(things, text) {
  const nameOf = (thing) => thing.name.toLowerCase();
  return (
    things.find((thing) => nameOf(thing) === text) ??
    things.find((thing) => nameOf(thing).includes(text))
  );
}

// A heading that starts with # is of a column of numbers.
function table(headings, rows) {
  const cell = (tag, column, content) =>
    html(tag, { class: headings[column].startsWith("#") && "number" }, content);
  const line = (tag, cells) =>
    html(
      "tr",
      {},
      cells.map((content, column) => cell(tag, column, content)),
    );
  const titles = headings.map((heading) => heading.replace(/^#/, ""));
  return html(
    "table",
    {},
    line("th", titles),
    rows.map((row) => line("td", row)),
  );
}

function tableCard(title, headings, things, rowOf) {
  const MOST_ROWS = 12;
  if (!things.length) return null;
  const first = table(headings, things.slice(0, MOST_ROWS).map(rowOf));
  const more = button(`${formatted(things.length - MOST_ROWS)} more`, () => {
    first.replaceWith(table(headings, things.map(rowOf)));
    more.remove();
  });
  return card(title, first, things.length > MOST_ROWS && more);
}
