import { Button, Card, Field, Form, List, Loaded, change, html, remove, useSearch } from "../kit.js";

const MOST_SHOWN = 200;

function Facts() {
  const [search, isFound] = useSearch("Search the facts");
  const row = ({ id, text }) => html`
    <li key=${id}><span>${text}</span><${Button} text="Delete" about=${text} class="danger" act=${() => remove("facts", { id }, text)} /></li>`;
  function shown(facts) {
    const found = facts.filter(({ text }) => isFound(text));
    return html`
      ${facts.length > 0 && search}
      <${List} items=${found.slice(0, MOST_SHOWN).map(row)} ifNone=${facts.length ? "No fact has those words." : "It remembers nothing yet."} />
      ${found.length > MOST_SHOWN && html`<p class="faint">There are ${found.length - MOST_SHOWN} more. Search to find them.</p>`}`;
  }
  return html`
    <${Card} title="Facts">
      <${Form} inline clears action="Remember" submit=${(given) => change("POST", "facts", given)}>
        <${Field} name="text" label="Fact" hidesLabel placeholder="My keys are in the hall drawer" required />
      <//>
      <${Loaded} route="facts">${shown}<//>
    <//>`;
}

export default { view: "Memory", Section: Facts };
