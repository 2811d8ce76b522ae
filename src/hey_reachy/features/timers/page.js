import { button, call, change, deleteButton, list, make } from "../common.js";

async function draw() {
  const ringing = (await call("GET", "ringing")).map((name) =>
    make("li", {},
      make("span", {}, name, make("small", {}, "ringing")),
      button("Snooze", () => change("POST", "ask", { text: "snooze" }), `Snooze: ${name}`),
      deleteButton("Dismiss", name, "ringing")));
  const timers = (await call("GET", "timers")).map(({ id, name, when }) =>
    make("li", {}, make("span", {}, name, make("small", {}, when)), deleteButton("Cancel", name, "timers", { id })));
  return [make("h2", {}, "Timers and reminders"), list([...ringing, ...timers], "None is set. Say: set a timer for ten minutes.")];
}

export default { view: "Memory", draw, followsWakes: true };
