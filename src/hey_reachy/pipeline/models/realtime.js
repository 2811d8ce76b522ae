import { html, useState } from "../kit.js";
import { Setting, SettingsForm } from "../settings_kit.js";

const MODES = [["", "Off"], ["deployed", "Pollen's, on Hugging Face"], ["local", "My own server"]];

function Realtime() {
  const [picked, setPicked] = useState();
  return html`
    <${SettingsForm} title="Realtime server">${(all) => {
      const mode = picked ?? all.HF_REALTIME_CONNECTION_MODE.in_force;
      return html`
        <p class="faint">It hears and answers in a voice of its own, as in Pollen's app. What you say after the wake phrase is sent to it, and so is a picture when you ask the robot to look.</p>
        <${Setting} all=${all} name="HF_REALTIME_CONNECTION_MODE" label="Server" options=${MODES} onChange=${(event) => setPicked(event.target.value)} />
        ${mode === "local" && html`<${Setting} all=${all} name="HF_REALTIME_WS_URL" label="Its address" placeholder="192.168.1.20:8765" />`}
        ${mode && html`<${Setting} all=${all} name="REALTIME_VOICE" label="Its voice" hint="Optional, such as Aiden or Serena." />`}`;
    }}<//>`;
}

export default [{ view: "Settings", order: 41, Section: Realtime }, { view: "Set-up", order: 71, Section: Realtime }];
