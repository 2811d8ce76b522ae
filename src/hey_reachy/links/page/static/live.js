// What changes by the moment, and the conversation. It connects again by itself.

import { announce, call, openSocket, useEvent } from "./api.js";
import { useState } from "./vendor/preact.js";

const MOST_ENTRIES = 100;
const RETRY_MS = 1500;
const RESTARTING = 1012;

// `link` is connecting, open, restarting, lost or locked.
let now = { link: "connecting", entries: [], waiting: [] };
let lastNumber = 0;

function update(news) {
  now = { ...now, ...news };
  announce("live");
}

// Only a component whose own part has changed is drawn again.
export function useLive(pick) {
  const [, setSeen] = useState();
  useEvent("live", () => setSeen(pick(now)));
  return pick(now);
}

function take({ wakes, ...state }) {
  const added = [];
  if (now.run && now.run !== state.run) {
    lastNumber = 0;
    added.push({ key: state.run, note: "The assistant was restarted." });
    announce("toast", { text: "The assistant was restarted, and the page is connected again." });
  }
  for (const wake of wakes.filter(({ number }) => number > lastNumber)) {
    lastNumber = wake.number;
    added.push({ key: `${state.run} ${wake.number}`, wake });
  }
  const isNews = added.length || now.link !== "open" || now.is_ringing !== state.is_ringing;
  if (String(state.waiting) === String(now.waiting)) state.waiting = now.waiting;
  update({ ...state, link: "open", ...(added.length && { entries: [...now.entries, ...added].slice(-MOST_ENTRIES) }) });
  if (isNews) announce("changed");
}

export async function connect() {
  const retry = (link) => {
    update({ link });
    setTimeout(connect, link === "restarting" ? 0 : RETRY_MS);
  };
  try {
    await call("GET", "suggestions"); // a socket cannot tell why it was refused
  } catch (error) {
    if (error.isLocked) return update({ link: "locked" });
    if (error.isAway) return retry("lost");
  }
  const socket = openSocket("live");
  socket.onmessage = (message) => take(JSON.parse(message.data));
  socket.onclose = (event) => retry(event.code === RESTARTING ? "restarting" : "lost");
}
