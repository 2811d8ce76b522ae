import { Button, Card, Field, Form, List, Loaded, change, html, remove, useData, useEffect, useState } from "../kit.js";

const DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

function Countdown({ timer }) {
  const [left, setLeft] = useState(timer.seconds_left);
  useEffect(() => {
    const ends = Date.now() / 1000 + timer.seconds_left;
    const ticks = !timer.is_paused && setInterval(() => setLeft(Math.ceil(ends - Date.now() / 1000)), 250);
    setLeft(timer.seconds_left);
    return () => clearInterval(ticks);
  }, [timer]);
  const whole = Math.max(0, Math.ceil(left));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return html`<b class="countdown" role="timer">${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}</b>`;
}

function AlarmForm({ timer = { weekdays: [] }, close }) {
  async function submit({ clock, label = timer.label }, form) {
    const weekdays = timer.weekdays && form.getAll("weekday").map(Number);
    await change("PUT", "alarms", { id: timer.id, clock, label, weekdays });
    close?.();
  }
  const day = (name, number) => html`
    <label class="toggle"><input type="checkbox" name="weekday" value=${number} defaultChecked=${timer.weekdays.includes(number)} /><span>${name}</span></label>`;
  return html`
    <${Form} action=${close ? "Save" : "Set the alarm"} clears=${!close} cancel=${close} submit=${submit}>
      <div class="pair">
        <${Field} name="clock" type="time" label="Time" value=${timer.clock} required />
        ${timer.weekdays && html`<${Field} name="label" label="Name, if you like" value=${timer.label} />`}
      </div>
      ${timer.weekdays && html`<fieldset class="row"><legend>Repeat on</legend>${DAYS.map(day)}</fieldset>`}
    <//>`;
}

function Row({ timer }) {
  const { id, name, is_paused } = timer;
  const [isEdited, setEdited] = useState(false);
  if (isEdited) return html`<li><${AlarmForm} timer=${timer} close=${() => setEdited(false)} /></li>`;
  return html`
    <li>
      <span>${name}${timer.counts_down ? html`<${Countdown} timer=${timer} />` : html`<small>${timer.when}</small>`}</span>
      ${timer.counts_down
        ? html`<${Button} text=${is_paused ? "Resume" : "Pause"} about=${name} act=${() => change("PATCH", "timers", { id, is_paused: !is_paused })} />`
        : html`<${Button} text="Edit" about=${name} act=${() => setEdited(true)} />`}
      <${Button} text="Delete" about=${name} class="danger" act=${() => remove("timers", { id }, name)} />
    </li>`;
}

function shown({ timers, zone }) {
  const minutesAhead = Number(zone.slice(0, 3)) * 60 + Number(zone[0] + zone.slice(3, 5));
  return html`
    <${List} items=${timers.map((timer) => html`<${Row} key=${timer.id} timer=${timer} />`)} ifNone="None is set." />
    ${minutesAhead !== -new Date().getTimezoneOffset() && html`
      <p class="warn">The robot's time zone (UTC${zone}) is not this browser's. These times are the robot's.</p>`}`;
}

const Timers = () => html`
  <${Card} title="Timers, alarms and reminders"><${Loaded} route="timers">${shown}<//><//>
  <${Card} title="A new timer">
    <${Form} clears action="Start the timer" submit=${(given) => change("POST", "timers", given)}>
      <div class="pair">
        <${Field} name="minutes" type="number" label="Minutes" step="any" inputmode="decimal" required />
        <${Field} name="label" label="What it is for" placeholder="pasta" />
      </div>
    <//>
  <//>
  <${Card} title="A new alarm"><${AlarmForm} /><//>`;

function Banner({ view }) {
  const names = useData("ringing").data ?? [];
  const next = useData("timers").data?.timers.find((timer) => timer.counts_down && !timer.is_paused);
  return html`
    ${names.length > 0 && html`
      <div class="banner ring" role="alert">
        <span>Ringing: ${names.join(", ")}</span>
        <${Button} text="Snooze" act=${() => change("POST", "ringing/snooze")} />
        <${Button} text="Dismiss" class="main" act=${() => change("DELETE", "ringing")} />
      </div>`}
    ${view === "Home" && next && !names.length && html`<a class="banner slim" href="#timers"><span>${next.name}</span><${Countdown} timer=${next} /></a>`}`;
}

export default { view: "Timers", Section: Timers, Banner };
