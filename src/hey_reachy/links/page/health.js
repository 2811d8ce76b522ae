import { Button, Card, List, Prose, call, change, html, useData, useEffect, useState } from "../kit.js";

const POLL_MS = 1000;
const PARTS = {
  usb: "USB", mqtt: "MQTT broker", model: "Language model", fallback: "Second model", meaning: "Understanding",
  vision: "Sight", home: "Home Assistant", lake: "Sensor tables", realtime: "Realtime server", mcp: "Tool servers",
};
const STATUSES = { fail: "Broken", warn: "Could be better", ok: "Fine" };

function Remedies({ detail }) {
  return html`
    ${/ setup\b.*`|Set-up/.test(detail) && html`<a class="button main" href="#set-up">Download it</a>`}
    ${/^Muted/.test(detail) && html`<${Button} text="Unmute" class="main" act=${() => call("PUT", "mute", { muted: false })} />`}
    ${/\b(?!REACHY_(HOST|DATA|MODELS)|\w+_DIR)[A-Z]+_[A-Z]+/.test(detail) && html`<a class="button" href="#settings">Open Settings</a>`}`;
}

const finding = ({ check, status, detail }) => html`
  <li key=${check} class="finding">
    <span><b>${PARTS[check] ?? check[0].toUpperCase() + check.slice(1)}</b> <span class=${status}>${STATUSES[status]}</span>
      <small><${Prose} text=${detail} /></small></span>
    ${status !== "ok" && html`<div class="row"><${Remedies} detail=${detail} /></div>`}
  </li>`;

function Health() {
  const [isPolling, setPolling] = useState(false);
  const { findings = [], began_at, is_running = false } = useData("health", isPolling && POLL_MS).data ?? {};
  useEffect(() => setPolling(is_running), [is_running]);
  const having = (wanted) => findings.filter(({ status }) => status === wanted).map(finding);
  const troubles = [...having("fail"), ...having("warn")];
  const when = began_at && `Checked at ${new Date(began_at * 1000).toLocaleString()}.`;
  return html`
    <${Card} title="Is everything working?">
      <p role="status">${is_running ? "Checking each part. This can take a minute." : when || "Nothing has been checked yet."}</p>
      <${Button} text="Check every part" class="main" disabled=${is_running} act=${() => change("POST", "health")} />
      ${began_at && html`<${List} items=${troubles} ifNone=${is_running ? "" : "Nothing is wrong."} />`}
    <//>
    ${having("ok").length > 0 && html`<${Card} title="What is fine"><${List} items=${having("ok")} /><//>`}`;
}

export default { view: "Health", Section: Health };
