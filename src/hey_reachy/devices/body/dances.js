import { html } from "../kit.js";
import { Gallery } from "../moves.js";

export default { view: "Moves", Section: () => html`<${Gallery} title="Dances" route="dances" />` };
