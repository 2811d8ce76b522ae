// Picks the view by the address, and draws the small ones.

import { button, byId, call, change, entryForm, list, make, notify, onSubmit, spaced, table } from "./common.js";
import { goLive } from "./live.js";
import { profiles, tools } from "./profiles.js";
import { sensors } from "./sensors.js";

async function moves() {
  const all = await call("GET", "moves");
  const gallery = (kind, title) => [
    make("h2", {}, title),
    make("div", { className: "tiles" }, all[kind].map((name) =>
      button(spaced(name).replace(/(\d+)$/, " $1"), () => call("POST", `moves/${kind}`, { name })))),
  ];
  return [...gallery("dances", "Dances"), ...gallery("emotions", "Emotions")];
}

async function memory() {
  const all = await call("GET", "memory");
  const remove = (text, kind, id, name) =>
    button(text, () => change("DELETE", kind, { id }), `${text}: ${name}`, { className: "danger" });
  const timers = all.timers.map(({ id, name, seconds_left }) =>
    make("li", {},
      make("span", {}, name, make("small", {}, new Date(Date.now() + 1000 * seconds_left).toLocaleString())),
      remove("Cancel", "timers", id, name)));
  const facts = all.facts.map(({ id, text }) => make("li", {}, make("span", {}, text), remove("Delete", "facts", id, text)));
  return [
    make("h2", {}, "Timers and reminders"),
    list(timers, "None is set. Say: set a timer for ten minutes."),
    make("h2", {}, "Facts"),
    entryForm("Fact", "My keys are in the hall drawer", "Remember", (text) => change("POST", "facts", { text })),
    list(facts, "It remembers nothing yet."),
  ];
}

async function settings() {
  const findings = make("div", { role: "status" });
  const examine = async () => {
    findings.textContent = "Checking. This can take a minute.";
    const found = await call("POST", "doctor").finally(() => findings.replaceChildren());
    findings.append(list(found.map(({ check, status, detail }) =>
      make("li", {}, make("span", {}, check, make("small", {}, detail)), make("b", { className: status }, status)))));
  };
  return [
    make("h2", {}, "Doctor"),
    button("Check every part", examine, undefined, { className: "main" }),
    findings,
    make("h2", {}, "Settings"),
    make("p", { className: "faint" }, "To change one, put it in .env and start again."),
    table(["Name", "Value"], Object.entries(await call("GET", "settings"))),
  ];
}

const VIEWS = new Map(Object.entries({ moves, sensors, profiles, tools, memory, settings }));
let draws = 0;

async function draw() {
  const name = VIEWS.has(location.hash.slice(1)) ? location.hash.slice(1) : "talk";
  const [view, number] = [byId("view"), ++draws];
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  const failed = (error) => [make("p", { className: "problem" }, error.message)];
  const content = name === "talk" ? [] : await VIEWS.get(name)().catch(failed);
  if (number !== draws) return;
  const focused = view.contains(document.activeElement) && document.activeElement.ariaLabel;
  view.replaceChildren(...content.filter(Boolean));
  byId("talk-view").hidden = name !== "talk";
  view.hidden = name === "talk";
  [...view.querySelectorAll("[aria-label]")].find((each) => each.ariaLabel === focused)?.focus();
}

window.addEventListener("unhandledrejection", (event) => notify(event.reason.message));
window.addEventListener("hashchange", draw);
window.addEventListener("changed", draw);
window.addEventListener("woke", () => {
  const isTyping = document.activeElement.matches("input");
  if (["#memory", "#profiles"].includes(location.hash) && !isTyping) draw();
});
onSubmit(byId("login"), (given) => call("POST", "login", given).then(() => location.reload()));
draw();
// This call asks for the token, unless the browser has given it. After any other failure the page works in part.
call("GET", "moves").then(goLive, () => byId("login").open || goLive());
