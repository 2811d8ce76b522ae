// Profile cards, and their editor.

import { LOCKED, button, byId, call, change, make, onSubmit, spaced } from "../common.js";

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

async function draw() {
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

export default { view: "Profiles", draw, followsWakes: true };
