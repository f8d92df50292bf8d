// The tasks of a design, and the queues and buffers between them.

function tasksView() {
  const taskRow = ({ name, calls, cycles, area }) => [
    [
      button(name, () => showBlock(busiestBlock(blocks.filter((block) => block.task === name)))),
      name === report.bottleneck && faint(" the bottleneck"),
    ],
    ...[calls, cycles, ...Object.keys(RESOURCES).map((key) => area[key])].map((n) => formatted(n)),
  ];
  const linkRow = (link) => [
    [code(link.name), " ", faint(link.purpose ?? link.kind)],
    link.from,
    link.to,
    ...[link.depth, link.width, link.initial_tokens].map((number) => formatted(number)),
    link.storage,
  ];
  const resources = Object.values(RESOURCES).map((noun) => `#${noun}s`);
  return [
    tableCard("Tasks", ["Task", "#Calls", "#Cycles", ...resources], report.tasks, taskRow),
    tableCard(
      "Links",
      ["Link", "From", "To", "#Words", "#Bits", "#After reset", "Stored in"],
      report.links,
      linkRow,
    ),
    pictureView(data.tasks),
  ];
}

function taskObstacle() {
  const { name, cycles } = report.tasks.find((task) => task.name === report.bottleneck);
  return [
    verdict("The task ", code(name)),
    paragraph(
      `It works for ${counted(cycles, "cycle")} of each call. `,
      button("See the tasks", () => goTo("tasks")),
    ),
  ];
}
