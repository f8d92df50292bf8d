// Bars over the steps of a block. Only what is in view is in the document, so size does not matter.
//
// A bar has a `start`, an `end` (the step after its last), a `label`, a `hue` and `choose()`. It may
// have an `operation`, a `frame` of two steps to shade behind it, and `isCritical`.

const ROW_HEIGHT = 24;
const SIDE_WIDTH = 170;
const STEP_WIDTHS = { least: 64, most: 270 };

// Rows with that label, as many as it takes to keep the bars apart.
function packRows(label, bars) {
  const rows = [];
  for (const bar of bars.sort((one, other) => one.start - other.start)) {
    const row = rows.find((each) => each.bars.at(-1).end <= bar.start);
    if (row) row.bars.push(bar);
    else rows.push({ label, bars: [bar] });
  }
  return rows;
}

class Chart {
  // `linksOf(bar)` gives the lines to draw: a `from` and a `to` operation, and `isCritical`.
  constructor({ name, rows, stepNames, linksOf = () => [] }) {
    Object.assign(this, { rows, stepNames, linksOf, barOf: new Map(), current: null, top: 0 });
    rows.forEach((row, index) => {
      for (const bar of row.bars) {
        bar.row = index;
        if (bar.operation) this.barOf.set(bar.operation, bar);
      }
    });
    this.sheet = html("div", { class: "sheet" });
    this.element = html(
      "div",
      { class: "viewport", tabindex: 0, role: "listbox", "aria-label": name },
      this.sheet,
    );
    this.element.addEventListener("scroll", () => this.scrolled());
    this.element.addEventListener("keydown", (event) => this.move(event));
    this.element.addEventListener("selection", () => this.follow());
    new ResizeObserver(() => this.follow()).observe(this.element);
  }

  get stepWidth() {
    const fitting = Math.floor((this.element.clientWidth - SIDE_WIDTH) / this.stepNames.length);
    return Math.min(Math.max(fitting, STEP_WIDTHS.least), STEP_WIDTHS.most);
  }

  x(step) {
    return SIDE_WIDTH + step * this.width;
  }

  y(row) {
    return (row + 1) * ROW_HEIGHT;
  }

  // Brings the selection into view.
  follow() {
    const view = this.element;
    if ((this.current?.operation ?? null) !== state.operation)
      this.current = this.barOf.get(state.operation);
    this.width = this.stepWidth;
    this.sheet.style.width = `${this.x(this.stepNames.length)}px`;
    this.sheet.style.height = `${this.y(this.rows.length)}px`;
    if (this.current) {
      const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
      const { start, row } = this.current;
      view.scrollLeft = clamp(
        view.scrollLeft,
        this.x(start + 1) - view.clientWidth,
        this.x(start) - SIDE_WIDTH,
      );
      view.scrollTop = clamp(view.scrollTop, this.y(row + 1) - view.clientHeight, this.y(row - 1));
    }
    this.draw();
  }

  // A long schedule runs diagonally, so scrolling down would soon show nothing but empty steps.
  scrolled() {
    const view = this.element;
    const hasMovedRows = view.scrollTop !== this.top;
    this.top = view.scrollTop;
    this.draw();
    const row = this.rows[Math.ceil(this.top / ROW_HEIGHT)];
    if (hasMovedRows && row && !this.sheet.querySelector(".bar")) {
      view.scrollLeft = (row.bars[0].start - 1) * this.width;
    }
  }

  choose(bar) {
    this.current = bar;
    state.operation = bar.operation ?? null;
    bar.choose();
    this.follow();
  }

  move(event) {
    if (!this.rows.length) return;
    const { row, start } = this.current ?? { row: -1, start: 0 };
    const distance = (bar) => Math.abs(bar.start - start);
    const nearest = (index) =>
      this.rows[Math.min(Math.max(index, 0), this.rows.length - 1)].bars.reduce((best, bar) =>
        distance(bar) < distance(best) ? bar : best,
      );
    const beside = (offset) =>
      this.rows[row]?.bars[this.rows[row].bars.indexOf(this.current) + offset];
    const page = Math.floor(this.element.clientHeight / ROW_HEIGHT) - 1;
    const bar = {
      ArrowUp: () => nearest(row - 1),
      ArrowDown: () => nearest(row + 1),
      PageUp: () => nearest(row - page),
      PageDown: () => nearest(row + page),
      Home: () => nearest(0),
      End: () => nearest(Infinity),
      ArrowLeft: () => beside(-1),
      ArrowRight: () => beside(1),
    }[event.key]?.();
    if (!bar) return;
    event.preventDefault();
    this.choose(bar);
  }

  place(row, start, end) {
    return `top: ${this.y(row)}px; left: ${this.x(start) + 3}px; width: ${(end - start) * this.width - 5}px;`;
  }

  barElement(bar) {
    const isCurrent = bar === this.current;
    return html(
      "div",
      {
        id: isCurrent && "current-bar",
        class: bar.isCritical ? "bar critical" : "bar",
        role: "option",
        "aria-selected": String(isCurrent),
        title: bar.label,
        style: this.place(bar.row, bar.start, bar.end) + hue(bar.hue),
        onclick: () => this.choose(bar),
      },
      bar.label,
    );
  }

  linkElement(link) {
    const [from, to] = [link.from, link.to].map((operation) => this.barOf.get(operation));
    if (!from || !to) return null;
    const [top, bottom] = [from, to].map((bar) => this.y(bar.row + 0.5));
    const isChained = to.start < from.end;
    const left = isChained ? this.x(from.start) + 3 : this.x(from.end) - 2;
    const right = this.x(to.start) + 3;
    const bend = isChained ? -14 : 14;
    const d = `M${left},${top} C${left + bend},${top} ${right - 14},${bottom} ${right},${bottom}`;
    return svg("path", { class: link.isCritical ? "link critical" : "link", d });
  }

  draw() {
    const { scrollTop: top, scrollLeft: left, clientWidth, clientHeight } = this.element;
    const firstRow = Math.floor(top / ROW_HEIGHT);
    const rows = this.rows.slice(firstRow, firstRow + Math.ceil(clientHeight / ROW_HEIGHT));
    const first = Math.floor(left / this.width);
    const names = this.stepNames.slice(
      first,
      first + Math.ceil((clientWidth - SIDE_WIDTH) / this.width) + 1,
    );
    const isInView = ([start, end]) => end > first && start < first + names.length;
    const all = rows.flatMap((row) => row.bars);
    const bars = all.filter((bar) => isInView([bar.start, bar.end]));
    const frame = (bar) =>
      html("div", { class: "frame", style: this.place(bar.row, ...bar.frame) + hue(bar.hue) });
    const head = (kind, text, x, y, width) =>
      html(
        "div",
        {
          class: `head ${kind}`,
          title: text,
          style: `left: ${x}px; top: ${y}px; width: ${width}px`,
        },
        text,
      );
    refill(
      this.sheet,
      names.map((_, index) =>
        html("div", { class: "step", style: `left: ${this.x(first + index)}px` }),
      ),
      all.filter((bar) => bar.frame && isInView(bar.frame)).map(frame),
      svg(
        "svg",
        {},
        bars.flatMap(this.linksOf).map((link) => this.linkElement(link)),
      ),
      bars.map((bar) => this.barElement(bar)),
      rows.map((row, index) =>
        head("side", row.label, left, this.y(firstRow + index), SIDE_WIDTH - 12),
      ),
      names.map((name, index) => head("top", name, this.x(first + index), top, this.width)),
      head("top", "step", left, top, SIDE_WIDTH),
    );
    this.element.setAttribute("aria-activedescendant", this.current ? "current-bar" : "");
  }
}
