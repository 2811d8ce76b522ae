import { Button, Card, Field, Form, Loaded, change, html } from "../kit.js";
import { Setting, SettingsForm } from "../settings_kit.js";

const control = (text, action) => html`<${Button} text=${text} about="the music" act=${() => change("PATCH", "music", { action })} />`;

const Playing = () => html`
  <${Card} title="Music">
    <${Form} inline clears action="Play" submit=${(given) => change("POST", "music", given)}>
      <${Field} name="what" label="What to play" hidesLabel placeholder="An artist, a station, or rain sounds" required />
    <//>
    <${Loaded} route="music" everyMs=${2000}>${({ name, is_paused, songs }) => html`
      <p>${name ? `${is_paused ? "Paused" : "Playing"}: ${name}` : "Nothing is playing."}</p>
      ${name && html`<div class="row">
        ${control("Previous", "previous")}${is_paused ? control("Resume", "play") : control("Pause", "pause")}
        ${control("Next", "next")}${control("Shuffle", "shuffle")}${control("Stop", "stop")}
      </div>`}
      ${songs > 0 && html`<p class="faint">Songs in your folder: ${songs}</p>`}`}<//>
  <//>`;

const Sources = () => html`
  <${SettingsForm} title="Music sources">${(all) => html`
    <${Setting} all=${all} name="MUSIC_DIR" label="Folder of music" placeholder="~/Music" hint="It is a folder on the computer that runs the assistant." />
    <${Setting} all=${all} name="INTERNET_RADIO" label="Internet radio" hint="The robot then sends the names that you ask for to radio-browser.info." />
    <${Setting} all=${all} name="PODCAST_FEEDS" label="Addresses of podcasts" hint="Give their RSS feeds, with commas between them." />`}<//>`;

export default [{ view: "Today", order: 5, Section: Playing }, { view: "Settings", order: 53, Section: Sources }];
