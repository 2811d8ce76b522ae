// Builds elements, and calls the assistant. Text only ever becomes text nodes, never markup.

export const byId = (id) => document.getElementById(id);
export const LOCKED = "The profile is locked, so nothing here can be changed.";
export const spaced = (name) => name.replaceAll("_", " ");

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

let noticeTimer;
export function notify(text) {
  Object.assign(byId("notice"), { textContent: text, hidden: false });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").hidden = true), 8000);
}

export async function fetched(method, route, body) {
  const response = await fetch(`api/${route}`, {
    method,
    headers: body && { "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
  });
  if (response.status === 401 && !byId("login").open) byId("login").showModal();
  if (response.ok) return response;
  const isJson = response.headers.get("Content-Type")?.includes("json");
  throw new Error(isJson ? (await response.json()).detail : response.statusText);
}

export const call = async (method, route, body) => (await fetched(method, route, body)).json();

// Has the view drawn again, whether the change worked or not.
export async function change(method, route, body) {
  try {
    await call(method, route, body);
  } finally {
    window.dispatchEvent(new Event("changed"));
  }
}

// `name` tells a screen reader, and the focus after a redraw, one "Delete" from another.
export const button = (text, onclick, name = text, more = {}) =>
  make("button", { type: "button", onclick, ariaLabel: name, ...more }, text);

export const deleteButton = (text, name, route, body) =>
  button(text, () => change("DELETE", route, body), `${text}: ${name}`, { className: "danger" });

// A button for each name that the route lists, which plays that move.
export async function gallery(title, route) {
  const tile = (name) => button(spaced(name).replace(/(\d+)$/, " $1"), () => call("POST", route, { name }));
  return [make("h2", {}, title), make("div", { className: "tiles" }, (await call("GET", route)).map(tile))];
}

export function entryForm(label, placeholder, action, submit) {
  const input = make("input", { ariaLabel: label, placeholder, required: true });
  const onsubmit = async (event) => {
    event.preventDefault();
    const text = input.value;
    input.value = "";
    await submit(text);
  };
  return make("form", { className: "row", onsubmit }, input, make("button", {}, action));
}

export function select(label, options, value, onchange) {
  const choices = options.map((option) => new Option(option, option, false, option === value));
  return make("select", { ariaLabel: label, onchange: (event) => onchange(event.target.value) }, choices);
}

export function table(names, rows) {
  const row = (tag, cells) => make("tr", {}, cells.map((cell) => make(tag, {}, cell)));
  return make("table", {}, row("th", names), rows.map((cells) => row("td", cells)));
}

export const list = (items, ifNone) =>
  items.length ? make("ul", { className: "list" }, items) : make("p", { className: "faint" }, ifNone);

// A dialog's form shows its own problem, as a notice would lie behind it.
export function onSubmit(dialog, submit) {
  const form = dialog.querySelector("form");
  const problem = dialog.querySelector(".problem");
  problem.hidden = true;
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      await submit(Object.fromEntries(new FormData(form)));
      dialog.close();
    } catch (error) {
      Object.assign(problem, { textContent: error.message, hidden: false });
    }
  };
}
