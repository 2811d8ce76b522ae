// Profile cards, their editor, tool access and Tool Spaces.

import { button, byId, call, change, entryForm, list, make, onSubmit, select, spaced } from "./common.js";

const LOCKED = "The profile is locked, so nothing here can be changed.";
let toolsOf;

function edit(profile) {
  const dialog = byId("editor");
  const fields = dialog.querySelector("form").elements;
  for (const key of ["name", "instructions", "greeting", "voice"]) fields[key].value = profile?.[key] ?? "";
  fields.name.readOnly = Boolean(profile);
  fields.cancel.onclick = () => dialog.close();
  onSubmit(dialog, async (given) => {
    const name = profile?.name ?? given.name.trim().replaceAll(" ", "_");
    await call("PUT", "profiles", { ...given, name, is_new: !profile });
    window.dispatchEvent(new Event("changed"));
  });
  dialog.showModal();
}

export async function profiles() {
  const all = await call("GET", "profiles");
  const cards = all.profiles.map((profile) => {
    const { name, instructions } = profile;
    const action = (text, onclick, more) =>
      button(text, onclick, `${text}: ${spaced(name)}`, { disabled: all.locked, ...more });
    const pressed = (is) => ({ ariaPressed: String(is) });
    const remove = () => confirm(`Delete your ${spaced(name)} profile?`) && change("DELETE", "profiles", { name });
    return make("article", { className: `card ${name === all.active ? "active" : ""}` },
      make("h3", {}, spaced(name)),
      make("p", { className: "faint" }, instructions.length > 220 ? `${instructions.slice(0, 220)}…` : instructions),
      make("div", { className: "row" },
        action("Use", () => change("PUT", "profiles/active", { name }), pressed(name === all.active)),
        action("At start-up", () => change("PUT", "profiles/startup", { name }), pressed(name === all.startup)),
        action("Edit", () => edit(profile)),
        profile.is_own && action("Delete", remove, { className: "danger" })));
  });
  return [
    all.locked && make("p", {}, LOCKED),
    ...all.problems.map((problem) => make("p", { className: "problem" }, problem)),
    make("div", { className: "cards" }, cards),
    button("New profile", () => edit(), undefined, { className: "main", disabled: all.locked }),
  ];
}

export async function tools() {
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
      button("Remove", () => change("DELETE", "spaces", { name }), `Remove: ${name}`, { className: "danger" })));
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
