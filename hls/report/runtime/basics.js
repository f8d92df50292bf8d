// What every script of a page may use.

const embedded = (id) => document.getElementById(id).content.textContent;

const sum = (things, measure) => things.reduce((total, thing) => total + measure(thing), 0);
const greatest = (things, measure) =>
  things.reduce((most, thing) => Math.max(most, measure(thing)), 0);

function groupBy(things, keyOf) {
  const groups = new Map();
  for (const thing of things) {
    const key = keyOf(thing);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(thing);
  }
  return groups;
}
