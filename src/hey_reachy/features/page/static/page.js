// Picks the view by the address. A view shows the sections that the features have for it.

import { button, byId, call, list, make, notify, onSubmit, table } from "./common.js";
import { goLive } from "./live.js";
import added from "./sections.js";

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

const FIRST_VIEWS = ["Talk", "Moves", "Sensors", "Profiles", "Tools"];
const SECTIONS = [...added, { view: "Settings", draw: settings }];
const hashOf = (view) => `#${view.toLowerCase()}`;
const shownSections = () => SECTIONS.filter(({ view }) => hashOf(view) === location.hash);
let draws = 0;

async function draw() {
  const name = shownSections().length ? location.hash.slice(1) : "talk";
  const [view, number] = [byId("view"), ++draws];
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  const failed = (error) => [make("p", { className: "problem" }, error.message)];
  const content = (await Promise.all(shownSections().map((section) => section.draw().catch(failed)))).flat();
  if (number !== draws) return;
  const focused = view.contains(document.activeElement) && document.activeElement.ariaLabel;
  view.replaceChildren(...content.filter(Boolean));
  byId("talk-view").hidden = name !== "talk";
  view.hidden = name === "talk";
  [...view.querySelectorAll("[aria-label]")].find((each) => each.ariaLabel === focused)?.focus();
}

const named = ["Talk", ...SECTIONS.map(({ view }) => view)];
const views = new Set([...FIRST_VIEWS.filter((view) => named.includes(view)), ...named]);
document.querySelector("nav").append(...[...views].map((view) => make("a", { href: hashOf(view) }, view)));
window.addEventListener("unhandledrejection", (event) => notify(event.reason.message));
window.addEventListener("hashchange", draw);
window.addEventListener("changed", draw);
window.addEventListener("woke", () => {
  const isTyping = document.activeElement.matches("input");
  if (shownSections().some((section) => section.followsWakes) && !isTyping) draw();
});
onSubmit(byId("login"), (given) => call("POST", "login", given).then(() => location.reload()));
draw();
// This call asks for the token, unless the browser has given it. After any other failure the page works in part.
call("GET", "settings").then(goLive, () => byId("login").open || goLive());
