// Tool access and Tool Spaces.

import { LOCKED, button, call, change, deleteButton, entryForm, list, make, select } from "../common.js";

let toolsOf;

async function draw() {
  const all = await call("GET", "profiles");
  const names = all.profiles.map((each) => each.name);
  const profile = names.includes(toolsOf) ? toolsOf : all.active;
  const access = await call("GET", `tools?${new URLSearchParams({ profile })}`);
  const switches = access.tools.map((tool) => {
    const onchange = (event) => change("PUT", "tools", { profile, tool: tool.name, on: event.target.checked });
    const notes = [tool.about, tool.origin !== "built in" && `From ${tool.origin}.`, tool.reflex_only && "A large model is shown it only for a request that is like it."];
    return make("li", {}, make("label", {},
      make("input", { type: "checkbox", checked: tool.on, disabled: all.locked, ariaLabel: tool.name, onchange }),
      make("span", {}, tool.name, make("small", {}, notes.filter(Boolean).join(" ")))));
  });
  const spaces = (await call("GET", "spaces")).map(({ name, tools }) =>
    make("li", {}, make("span", {}, name, make("small", {}, tools.join(", "))),
      deleteButton("Remove", name, "spaces", { name })));
  const choose = (name) => {
    toolsOf = name;
    window.dispatchEvent(new Event("changed"));
  };
  return [
    make("h2", {}, "Tool access"),
    all.locked && make("p", {}, LOCKED),
    make("div", { className: "row" }, select("Profile", names, profile, choose),
      access.is_overridden && button("Restore its own list", () => change("DELETE", "tools", { profile }))),
    list(switches, "No tools."),
    make("h2", {}, "Tool Spaces"),
    list(spaces, "None is installed. A Space runs on Hugging Face, so its calls leave this machine."),
    entryForm("Space", "weather, search, or owner/space", "Install", (name) => change("POST", "spaces", { name, profile })),
  ];
}

export default { view: "Tools", draw };
