import { Card, Field, Form, List, Loaded, SureButton, change, html } from "../kit.js";
import { Setting, SettingsForm } from "../settings_kit.js";

const row = ({ id, title, when }) => html`
  <li key=${id}>
    <span>${title} <span class="faint">${when}</span></span>
    <${SureButton} text="Delete" about="${title} ${when}" act=${() => change("DELETE", "calendar", { id })} />
  </li>`;

const Coming = () => html`
  <${Card} title="Calendar">
    <${Loaded} route="calendar">${({ events, is_whole }) => html`
      ${!is_whole && html`<p class="problem" role="alert">One of your calendars cannot be read now.</p>`}
      <${List} items=${events.map(row)} ifNone="There is nothing in the next month." />`}<//>
    <${Form} clears action="Add the event" submit=${(given) => change("POST", "calendar", given)}>
      <${Field} name="title" label="A new event" maxlength="120" required />
      <${Field} name="when" label="When it is" placeholder="Friday at 3 pm" maxlength="120" required />
    <//>
  <//>`;

const Sources = () => html`
  <${SettingsForm} title="Other calendars">${(all) => html`
    <${Setting} all=${all} name="CALENDAR_LINKS" label="Links to read" hint="Give the iCalendar addresses that Google, Apple or Outlook share, with commas between them." />
    <${Setting} all=${all} name="CALDAV_URL" label="CalDAV address" hint="New events then go to that calendar." />
    <${Setting} all=${all} name="CALDAV_USER" label="CalDAV user" />
    <${Setting} all=${all} name="CALDAV_PASSWORD" label="CalDAV password" />`}<//>`;

export default [{ view: "Today", order: 15, Section: Coming }, { view: "Settings", order: 54, Section: Sources }];
