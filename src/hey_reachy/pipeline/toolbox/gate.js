import { Button, Card, Field, List, Loaded, change, html, useData, useSearch } from "../kit.js";

const GUARDS = ["No question", "A spoken yes", "A yes by hand"];
const MOST_SHOWN = 100;

function Permissions() {
  const [search, isFound] = useSearch("Search the devices and tools");
  const row = ({ id, name, guard, least }) => html`
    <li key="${id} ${guard}">
      <span>${name}<small>${id}</small></span>
      <${Field} label="What ${name} needs" hidesLabel value=${guard} options=${[...GUARDS.entries()].slice(least)}
        onChange=${(event) => change("PUT", "permissions", { id, guard: Number(event.target.value) })} />
    </li>`;
  function shown(things) {
    const found = things.filter(({ id, name }) => isFound(`${name} ${id}`));
    return html`
      ${things.length > 0 && search}
      <${List} items=${found.slice(0, MOST_SHOWN).map(row)} ifNone="There is no such device or tool." />
      ${found.length > MOST_SHOWN && html`<p class="faint">There are ${found.length - MOST_SHOWN} more. Search to find them.</p>`}`;
  }
  return html`
    <${Card} title="What it asks before it acts">
      <p>A yes by hand is a push on an antenna, or a yes that you type or tap here.
        A scene, a script or a group also needs whatever its members need.</p>
      <${Loaded} route="permissions">${shown}<//>
    <//>`;
}

function Banner() {
  const question = useData("question").data;
  const button = (text) => html`<${Button} text=${text} act=${() => change("POST", "question", { id: question.id, answer: text.toLowerCase() })} />`;
  return question && html`<div class="banner" role="alert"><span>${question.text}</span>${["Yes", "Always", "No"].map(button)}</div>`;
}

export default { view: "Settings", order: 55, Section: Permissions, Banner };
