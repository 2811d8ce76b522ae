import { Button, Card, Field, Form, List, Loaded, change, html, remove } from "../kit.js";

const row = ({ id, to, text }) => html`
  <li key=${id}>
    <span>${to && `For ${to}: `}${text}</span>
    <${Button} text="Delete" about=${text} class="danger" act=${() => remove("messages", { id }, text)} />
  </li>`;

const Messages = () => html`
  <${Card} title="Messages">
    <${Loaded} route="messages">${(all) => html`<${List} items=${all.map(row)} ifNone="No message is waiting." />`}<//>
    <${Form} clears action="Leave the message" submit=${(given) => change("POST", "messages", given)}>
      <${Field} name="to" label="Who it is for" maxlength="60" />
      <${Field} name="text" label="The message" maxlength="300" required />
    <//>
  <//>`;

export default { view: "Today", order: 18, Section: Messages };
