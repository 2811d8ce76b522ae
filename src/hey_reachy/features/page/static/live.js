// The state, the conversation and the camera.

import { byId, call, fetched, make, notify } from "./common.js";
import { drawPose } from "./robot.js";

const MOST_WAKES = 50;
const CAMERA_PAUSE_MS = 250;
const RETRY_MS = 2000;

const isPressed = (id) => byId(id).ariaPressed === "true";
const seconds = (ms) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

function setText(id, text) {
  // A screen reader would announce it at every frame.
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function wakeItem(wake) {
  const figures = [
    wake.source,
    wake.outcome.replace("_", " "),
    wake.first_action_ms !== null && `acted after ${seconds(wake.first_action_ms)}`,
    wake.first_audio_ms !== null && `spoke after ${seconds(wake.first_audio_ms)}`,
    `${seconds(wake.wall_ms)} in all`,
    `${wake.model_calls} model call${wake.model_calls === 1 ? "" : "s"}`,
    `$${wake.cost_usd.toFixed(wake.cost_usd ? 4 : 0)}`,
  ];
  const stages = Object.entries(wake.stages_ms).map(([stage, ms]) => `${stage} ${seconds(ms)}`);
  const tools = wake.tools.map((use) =>
    make("details", { className: "faint" },
      make("summary", { className: use.ok ? "ok" : "fail" },
        `${use.name}(${JSON.stringify(use.input).slice(1, -1)})${use.ok ? "" : " failed"}`),
      use.result));
  return make("li", {},
    wake.request && make("p", { className: "asked" }, wake.request),
    wake.reply && make("p", { className: "said" }, wake.reply),
    tools,
    stages.length > 0 && make("details", { className: "faint" },
      make("summary", {}, "Where the time went"), stages.join(" · ")),
    make("small", {}, figures.filter(Boolean).join(" · ")));
}

function show(now) {
  setText("state", now.state);
  byId("state").className = now.state;
  byId("mute").ariaPressed = String(now.muted);
  byId("level").value = now.level ?? 0;
  setText("level-name", now.muted ? "Muted" : now.level === null ? "No microphone" : "Microphone");
  setText("pending", now.request);
  byId("pending").hidden = !now.request;
  if (now.pose) drawPose(now.pose);
  if (now.wakes.length) {
    const wakes = byId("wakes");
    wakes.append(...now.wakes.map(wakeItem));
    while (wakes.children.length > MOST_WAKES) wakes.firstChild.remove();
    wakes.scrollTop = wakes.scrollHeight;
    window.dispatchEvent(new Event("woke"));
  }
}

function connect() {
  const socket = new WebSocket(new URL("api/live", location.href).href.replace("http", "ws"));
  socket.onopen = () => byId("wakes").replaceChildren();
  socket.onmessage = (message) => show(JSON.parse(message.data));
  socket.onclose = () => {
    setText("state", "Not connected");
    byId("state").className = "";
    setTimeout(connect, RETRY_MS);
  };
}

let isWatching = false;
async function watch() {
  const image = byId("camera");
  isWatching = true;
  try {
    while (isPressed("watch")) {
      if (!document.hidden) {
        const shown = image.src;
        image.src = URL.createObjectURL(await (await fetched("GET", "camera")).blob());
        image.hidden = false;
        URL.revokeObjectURL(shown);
      }
      await new Promise((done) => setTimeout(done, CAMERA_PAUSE_MS));
    }
  } catch (error) {
    notify(error.message);
  }
  isWatching = false;
  image.hidden = true;
  byId("watch").ariaPressed = "false";
}

export function goLive() {
  byId("stop").onclick = () => call("POST", "stop");
  byId("mute").onclick = () => call("PUT", "mute", { muted: !isPressed("mute") });
  byId("watch").onclick = () => {
    byId("watch").ariaPressed = String(!isPressed("watch"));
    if (!isWatching) watch();
  };
  byId("ask").onsubmit = async (event) => {
    event.preventDefault();
    await call("POST", "ask", { text: event.target.text.value });
    event.target.reset();
  };
  connect();
}
