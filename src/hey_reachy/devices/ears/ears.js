import { MicrophoneLevel, useWakePhrase } from "../home.js";
import { Card, html, useData, useLive } from "../kit.js";
import { Setting, SettingsForm, deviceOptions } from "../settings_kit.js";

const WakePhrase = () => html`
  <${SettingsForm} title="Wake phrase">${(all) => html`
    <${Setting} all=${all} name="WAKE_PHRASE" label="What you say to wake it" hint="Two or three everyday words work best, such as: hello robot." />
    <${Setting} all=${all} name="CONVERSATION_MODE" label="Keep listening after each reply" />`}<//>`;

function Microphone() {
  const names = useData("microphones").data ?? [];
  return html`
    <${SettingsForm} title="Microphone">${(all) => html`
      <${MicrophoneLevel} />
      <${Setting} all=${all} name="MIC_DEV" label="Listen through" options=${deviceOptions(names)} hint="Speak, and the bar should move." />`}<//>`;
}

function FirstWake() {
  const [phrase, entries] = [useWakePhrase(), useLive((now) => now.entries)];
  const heard = entries.findLast(({ wake }) => wake?.source === "voice" && wake.request)?.wake;
  const isListening = useLive((now) => now.level !== null);
  return html`
    <${Card} title="Your first request">
      ${isListening
        ? html`<p class="call">Now say <b>“${phrase}, what time is it?”</b></p>`
        : html`<p>The robot cannot hear you yet. Finish the downloads, and check the microphone.</p>`}
      <p class="ok" role="status">${heard && `It works. It heard “${heard.request}”, and said “${heard.reply}”`}</p>
    <//>`;
}

export default [
  { view: "Settings", order: 10, Section: WakePhrase },
  { view: "Settings", order: 30, Section: Microphone },
  { view: "Set-up", order: 40, Section: Microphone },
  { view: "Set-up", order: 60, Section: FirstWake },
];
