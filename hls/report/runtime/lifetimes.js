// Which value each register holds in each step of a block.

function lifetimeBar([register, width, start, end, number, name]) {
  const operation = operations[number - 1];
  const label = operation?.name ?? name ?? "carried";
  const choose = () =>
    operation
      ? inspectOperation(operation)
      : inspectSignal(register ?? label, [counted(width, "bit")]);
  return { register, width, start, end, label, operation, choose, hue: register ? 2 : 6 };
}

function mostBitsHeld(bars, steps) {
  const changes = new Array(steps + 2).fill(0);
  for (const { start, end, width } of bars) {
    changes[start] += width;
    changes[end] -= width;
  }
  let held = 0;
  return greatest(changes, (change) => (held += change));
}

function lifetimesView() {
  const { block } = state;
  const bars = block.lifetimes.map(lifetimeBar).sort((one, other) => one.start - other.start);
  const groups = groupBy(bars, (bar) => bar.register ?? bar);
  const rows = [...groups.values()].flatMap((held) =>
    packRows(held[0].register ?? held[0].label, held),
  );
  const names = [...stepNames(block), "after"];
  const bits = counted(mostBitsHeld(bars, block.steps), "bit");
  return [
    toolbar(
      blockMenu(),
      faint(`At most ${bits} wait at once${block.interval ? " for one iteration" : ""}.`),
    ),
    rows.length
      ? new Chart({ name: "Values", rows, stepNames: names }).element
      : note("No value waits in this block."),
    legend(
      [swatch(2), "held in a register"],
      [swatch(6), "handed along a pipeline, one copy for each interval"],
    ),
  ];
}
