import { call, change, deleteButton, entryForm, list, make } from "../common.js";

function item(name, { text, is_done }) {
  const onchange = (event) => change("PUT", "lists", { name, text, is_done: event.target.checked });
  const box = make("input", { type: "checkbox", checked: is_done, ariaLabel: `${text} on the ${name} list`, onchange });
  return make("li", {},
    make("label", {}, box, make(is_done ? "s" : "span", {}, text)),
    deleteButton("Delete", `${text} from the ${name} list`, "lists", { name, text }));
}

async function draw() {
  return Object.entries(await call("GET", "lists")).flatMap(([name, items]) => [
    make("h2", {}, `Your ${name} list`),
    entryForm(`New on the ${name} list`, "milk, eggs", "Add", (text) => change("POST", "lists", { name, text })),
    list(items.map((each) => item(name, each)), "It is empty."),
  ]);
}

export default { view: "Lists", draw, followsWakes: true };
