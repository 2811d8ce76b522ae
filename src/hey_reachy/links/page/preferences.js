import { Loaded, html, useSearch, useState } from "../kit.js";
import { SavingForm, Setting } from "../settings_kit.js";

function Advanced() {
  const [search, isFound] = useSearch("Search the settings");
  const [isOpen, setOpen] = useState(false);
  const row = (all, name) => all[name].lock
    ? html`<${Setting} key=${name} all=${all} name=${name} />`
    : html`<${SavingForm} key=${name} all=${all} inline><${Setting} all=${all} name=${name} /><//>`;
  return html`
    <details class="card" onToggle=${(event) => setOpen(event.target.open)}>
      <summary>Advanced</summary>
      ${isOpen && html`
        <p class="faint">The manual's page on settings explains each one. An empty field brings its default back.</p>
        ${search}
        <${Loaded} route="settings">${(all) => Object.keys(all).filter(isFound).sort().map((name) => row(all, name))}<//>`}
    </details>`;
}

export default { view: "Settings", order: 99, Section: Advanced };
