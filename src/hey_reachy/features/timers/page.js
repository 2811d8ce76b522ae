import { call, deleteButton, list, make } from "../common.js";

async function draw() {
  const timers = (await call("GET", "timers")).map(({ id, name, seconds_left }) =>
    make("li", {},
      make("span", {}, name, make("small", {}, new Date(Date.now() + 1000 * seconds_left).toLocaleString())),
      deleteButton("Cancel", name, "timers", { id })));
  return [make("h2", {}, "Timers and reminders"), list(timers, "None is set. Say: set a timer for ten minutes.")];
}

export default { view: "Memory", draw, followsWakes: true };
