import { Field, html } from "../kit.js";
import { Setting, SettingsForm, lockNote } from "../settings_kit.js";

const NAPS = [["300", "5 minutes"], ["600", "10 minutes"], ["1800", "30 minutes"], ["0", "Never"]];

const Stillness = () => html`
  <${SettingsForm} title="How still it sits">${(all) => html`
    <div class="pair">
      <${Setting} all=${all} name="BREATHING" label="Breathe gently" />
      <${Setting} all=${all} name="FACE_TRACK" label="Follow faces" />
    </div>
    <${Setting} all=${all} name="SLEEP_AFTER_SECONDS" label="Fall asleep after" options=${NAPS} />`}<//>`;

function hoursIn({ from, until }) {
  if (Boolean(from) !== Boolean(until)) throw Object.assign(new Error("Give both times, or neither."), { field: from ? "until" : "from" });
  return { QUIET_HOURS: from ? `${from}-${until}` : "" };
}

function quietHours({ QUIET_HOURS: setting }) {
  const [from, until] = setting.in_force.split(", ").map((time) => time.slice(0, 5));
  const shared = { type: "time", disabled: Boolean(setting.lock) };
  return html`
    <p class="faint">${lockNote(setting) ?? "In these hours it moves and speaks only when you ask. Alarms still ring."}</p>
    <div class="pair">
      <${Field} name="from" label="From" value=${from} ...${shared} /><${Field} name="until" label="Until" value=${until} ...${shared} />
    </div>`;
}

export default [
  { view: "Settings", order: 60, Section: Stillness },
  { view: "Settings", order: 61, Section: () => html`<${SettingsForm} title="Quiet hours" read=${hoursIn}>${quietHours}<//>` },
];
