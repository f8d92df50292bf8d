// The quasi-static schedule of a network: each construct's share, and each processor's order.

function dynamicView({ constructs, orders, firing_cycles: cycles }) {
  const constructRow = (construct) => [
    code(construct.name),
    construct.kind,
    code(construct.distribution),
    construct.processors.join(", "),
    ...["groups", "assumed", "assumed_cycles", "expected_overrun", "cost"].map((key) =>
      formatted(construct[key]),
    ),
  ];
  const constructHeads = ["Construct", "Kind", "Distribution", "Processors", "#Groups"];
  const profileHeads = ["#Assumed", "#Its cycles", "#Mean overrun", "#Cost"];
  return [
    tableCard("Constructs", [...constructHeads, ...profileHeads], constructs, constructRow),
    tableCard("Processors", ["#Processor", "Order"], [...orders.entries()], ([number, order]) => [
      formatted(number),
      order ? scheduleText(order) : "not built",
    ]),
    tableCard("Actors", ["Actor", "#Cycles a firing"], Object.entries(cycles), ([name, count]) => [
      code(name),
      formatted(count),
    ]),
  ];
}
