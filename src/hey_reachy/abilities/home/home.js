import { html } from "../kit.js";
import { Setting, SettingsForm } from "../settings_kit.js";

const HomeAssistant = () => html`
  <${SettingsForm} title="Home Assistant">${(all) => html`
    <${Setting} all=${all} name="HA_URL" label="Address" placeholder="homeassistant.local:8123" />
    <${Setting} all=${all} name="HA_TOKEN" label="Access token" hint="In Home Assistant, as an administrator, open your profile, then Security, and create a long-lived access token." />
    <${Setting} all=${all} name="HA_AREA" label="The robot's room" placeholder="Kitchen" />`}<//>`;

export default { view: "Settings", order: 50, Section: HomeAssistant };
