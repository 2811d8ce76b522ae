import { call, change, deleteButton, entryForm, list, make } from "../common.js";

async function draw() {
  const facts = (await call("GET", "facts")).map(({ id, text }) =>
    make("li", {}, make("span", {}, text), deleteButton("Delete", text, "facts", { id })));
  return [
    make("h2", {}, "Facts"),
    entryForm("Fact", "My keys are in the hall drawer", "Remember", (text) => change("POST", "facts", { text })),
    list(facts, "It remembers nothing yet."),
  ];
}

export default { view: "Memory", draw, followsWakes: true };
