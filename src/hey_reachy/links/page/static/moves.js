// A list of moves to search in. A tap plays one.

import { Button, Card, Field, Loaded, call, html, spaced, useEvent, useState } from "./kit.js";

export function Gallery({ title, route }) {
  const [wanted, setWanted] = useState([]);
  useEvent("input", ({ target }) => target.name === "search" && setWanted(spaced(target.value).toLowerCase().split(" ")));
  const tiles = (names) => {
    const found = names.filter((name) => wanted.every((word) => name.toLowerCase().includes(word)));
    const tile = (name) => html`<${Button} key=${name} text=${spaced(name).replace(/(\d+)$/, " $1")} act=${() => call("POST", route, { name })} />`;
    return found.length ? html`<div class="tiles">${found.map(tile)}</div>` : html`<p class="faint">None has that name.</p>`;
  };
  return html`<${Card} title=${title}><${Loaded} route=${route}>${tiles}<//><//>`;
}

export default { view: "Moves", order: 0, Section: () => html`<${Field} name="search" type="search" label="Search the moves" />` };
