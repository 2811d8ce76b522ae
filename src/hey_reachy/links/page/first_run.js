import { Button, Card, Form, Prose, change, html, useData, useEffect, useState } from "../kit.js";

const POLL_MS = 700;
const LARGE_BYTES = 500e6;

const sized = (bytes) => (bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`);
const isOffered = ({ state, size }) => state === "missing" || (state === "failed" && size > 0);

function Row({ download, isTicked, tick }) {
  const { part, state, what, size, arrived, problem } = download;
  const notes = {
    here: html`<small class="ok">It is here.</small>`,
    failed: html`<small class="problem"><${Prose} text=${problem} /></small>`,
    missing: html`<small>${what[0]?.toUpperCase()}${what.slice(1)}</small>`,
    waiting: html`<small>Waiting</small>`,
    fetching: html`<progress aria-label=${part} ...${arrived > 0 && arrived < size && { value: arrived, max: size }} />
      <small>${arrived >= size ? "Preparing it" : arrived ? `${sized(arrived)} of ${sized(size)}` : "Downloading"}</small>`,
  };
  const words = html`<span>${part}${download.is_optional && " (optional)"}${notes[state]}</span>`;
  return html`<li>
    ${isOffered(download) ? html`<label class="toggle"><input type="checkbox" checked=${isTicked} onChange=${tick} />${words}</label>` : words}
    ${state !== "here" && size > 0 && html`<b>${sized(size)}</b>`}
  </li>`;
}

function Downloads() {
  const [isSurveyed, setSurveyed] = useState(false);
  const [ticks, setTicks] = useState({});
  const [isPolling, setPolling] = useState(false);
  const { downloads = [], is_busy = false } = useData("setup", isPolling && POLL_MS).data ?? {};
  const survey = () => change("POST", "setup/survey").finally(() => setSurveyed(true));
  useEffect(() => void survey(), []);
  useEffect(() => setPolling(is_busy), [is_busy]);
  const isTicked = ({ part, is_optional, size }) => ticks[part] ?? !(is_optional && size > LARGE_BYTES);
  const wanted = downloads.filter((each) => isOffered(each) && isTicked(each));
  const submit = () => change("POST", "setup/downloads", { names: wanted.map(({ part }) => part) });
  const row = (each) => html`<${Row} key=${each.part} download=${each} isTicked=${isTicked(each)}
    tick=${(event) => setTicks({ ...ticks, [each.part]: event.target.checked })} />`;
  return html`
    <${Card} title="Downloads">
      <p class="faint">The robot hears, understands and speaks with these. They are fetched once, and then it works offline.</p>
      ${isSurveyed && downloads.length ? html`
        <ul class="list">${downloads.map(row)}</ul>
        ${is_busy ? html`<p role="status">Please wait. The robot starts using them by itself.</p>`
          : wanted.length ? html`<${Form} action="Download ${sized(wanted.reduce((sum, { size }) => sum + size, 0))}" submit=${submit} />`
          : html`<${Button} text="Look again" act=${survey} />`}`
      : html`<p class="loading" role="status">Looking for what is missing…</p>`}
    <//>`;
}

const finish = () => change("POST", "setup/done").then(() => (location.hash = "#home"));

function Banner({ view }) {
  const isDue = useData("setup").data?.is_due;
  useEffect(() => void (isDue && !location.hash && (location.hash = "#set-up")), [isDue]);
  return isDue && view !== "Set-up" && html`<a class="banner slim" href="#set-up">Set-up is not finished. Go on with it.</a>`;
}

export default [
  { view: "Set-up", order: 10, Section: Downloads, Banner },
  { view: "Set-up", order: 99, Section: () => html`<p><${Button} text="Finish" class="main" act=${finish} /></p>` },
];
