import { Card, Loaded, Toggle, change, html } from "../kit.js";

const Boot = () => html`
  <${Card} title="Start at boot"><${Loaded} route="boot">${(on) => html`
    <${Toggle} checked=${on} set=${(on) => change("PUT", "boot", { on })}>Start by itself when the robot or its computer is switched on<//>`}<//><//>`;

export default { view: "Settings", order: 70, Section: Boot };
