// Shows the view that the address names, so that Back and bookmarks work.

const VIEWS = new Map([
  ["summary", { title: "Summary", build: overviewView }],
  ["network", { title: "Network", build: () => networkView(report.network) }],
  ["systolic", { title: "Recurrences", build: () => systolicView(report.systolic) }],
  ["dynamic", { title: "Processors", build: () => dynamicView(report.dynamic) }],
  ["tasks", { title: "Tasks", build: tasksView }],
  ["area", { title: "Area", build: areaView }],
  ["schedule", { title: "Schedule", build: scheduleView }],
  ["registers", { title: "Registers", build: lifetimesView }],
  ["distribution", { title: "Distribution", build: demandView }],
  ["fsm", { title: "FSM", build: () => pictureView(data.fsm) }],
  ["datapath", { title: "Datapath", build: () => pictureView(data.datapath) }],
  ["circuit", { title: "Circuit", build: () => pictureView(data.circuit) }],
]);
for (const key of ["network", "systolic", "dynamic", "tasks"]) if (!report[key]) VIEWS.delete(key);
const SCHEDULE_VIEWS = ["schedule", "registers", "distribution", "fsm", "datapath"];
for (const key of isElastic ? SCHEDULE_VIEWS : ["circuit"]) VIEWS.delete(key);

let shownView = null;
const wantedView = () => (VIEWS.has(location.hash.slice(1)) ? location.hash.slice(1) : "summary");

function showView() {
  shownView = wantedView();
  for (const link of document.querySelectorAll("nav a")) {
    if (link.hash === `#${shownView}`) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  refill(document.querySelector("main"), VIEWS.get(shownView).build());
}

function goTo(view) {
  location.hash = view;
  showView();
}

document.title = `${report.top}: weft report`;
document.querySelector("h1").append(report.top);
const method = isElastic ? "an elastic circuit" : `scheduler ${report.scheduler}`;
document
  .getElementById("built-for")
  .append(`${report.target} at ${formatted(report.clock_ns)} ns, ${method}`);
refill(
  document.querySelector("nav"),
  [...VIEWS].map(([name, { title }]) => html("a", { href: `#${name}` }, title)),
);
addEventListener("hashchange", () => {
  if (wantedView() === shownView) return;
  closeInspector();
  showView();
});
addEventListener("keydown", (event) => event.key === "Escape" && closeInspector());
document.addEventListener("selection", () =>
  document.querySelector(".viewport")?.dispatchEvent(new Event("selection")),
);
showView();
