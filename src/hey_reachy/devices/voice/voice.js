import { Button, Field, Loaded, call, change, fetched, html } from "../kit.js";
import { Setting, SettingsForm, deviceOptions } from "../settings_kit.js";

const ACCENTS = { en_US: "American", en_GB: "British" };

function described([name, megabytes]) {
  const [locale, speaker] = name.split("-");
  return [name, `${speaker} (${ACCENTS[locale] ?? locale})${megabytes ? `, downloads ${megabytes} MB` : ""}`];
}

async function playSample({ target }) {
  const response = await fetched("POST", "voice/sample", { name: target.form.PIPER_VOICE.value });
  const sample = new Audio(URL.createObjectURL(await response.blob()));
  sample.onended = () => URL.revokeObjectURL(sample.src);
  await sample.play();
}

// Set-up may have chosen a quicker voice than the setting's default.
const withVoice = (all, in_force) => (Object.assign(all.PIPER_VOICE, { in_force }), all);

const Voice = () => html`
  <${SettingsForm} title="Voice">${(all) => html`<${Loaded} route="voice">${({ megabytes, usual }) => html`
    <${Setting} all=${withVoice(all, usual)} name="PIPER_VOICE" label="Speak with" options=${Object.entries(megabytes).map(described)}>
      <${Button} text="Play a sample" act=${playSample} />
    <//>`}<//>`}<//>`;

const Speaker = () => html`
  <${SettingsForm} title="Speaker">${(all) => html`<${Loaded} route="voice">${({ volume, speakers }) => html`
    <${Field} type="range" label="Volume" min="0" max="100" step="5" value=${volume}
      onChange=${(event) => change("PUT", "volume", { percent: Number(event.target.value) })} />
    <${Setting} all=${all} name="AUDIO_OUT" label="Speak through" options=${deviceOptions(speakers)}>
      <${Button} text="Test it" act=${() => call("POST", "speaker/test")} />
    <//>`}<//>`}<//>`;

const Elsewhere = () => html`
  <${SettingsForm} title="Speech on another computer">${(all) => html`
    <p class="faint">Wyoming servers, such as Home Assistant's Whisper and Piper, can do the heavy work. While one is off, the robot does its job.</p>
    <${Setting} all=${all} name="WYOMING_STT_URL" label="Speech to text" placeholder="192.168.1.20:10300" />
    <${Setting} all=${all} name="WYOMING_TTS_URL" label="Text to speech" placeholder="192.168.1.20:10200" />`}<//>`;

export default [
  { view: "Settings", order: 42, Section: Elsewhere },
  { view: "Settings", order: 20, Section: Voice },
  { view: "Settings", order: 25, Section: Speaker },
  { view: "Set-up", order: 30, Section: Speaker },
];
