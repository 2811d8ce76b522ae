import { Card, Loaded, html } from "../kit.js";
import { Setting, SettingsForm } from "../settings_kit.js";

const Forecast = () => html`
  <${Card} title="Weather"><${Loaded} route="weather">${(told) => told.map((each) => html`<p>${each}</p>`)}<//><//>`;

const Source = () => html`
  <${SettingsForm} title="Weather source">${(all) => html`
    <${Setting} all=${all} name="WEATHER_TOWN" label="Your town" placeholder="Portland, Maine" hint="With a town, the robot asks Open-Meteo.com on the internet. Home Assistant's weather needs none." />
    <${Setting} all=${all} name="WEATHER_UNITS" label="Units" />`}<//>`;

export default [{ view: "Today", order: 10, Section: Forecast }, { view: "Settings", order: 51, Section: Source }];
