// Sensor tables, with a plot of one column.

import { call, make, select, table } from "../common.js";

const PERIODS = ["all time", "past hour", "today", "yesterday", "past 7 days"];
const COLOURS = ["#e0730f", "#2b83c6", "#2e9e63", "#a460c9", "#d1486c", "#8a8f2a"];
const [WIDTH, HEIGHT, LEFT, EDGE] = [720, 260, 76, 26];
const chosen = { period: PERIODS[0] };

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function scale(values, from, to) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return { low, high, at: (value) => from + (high > low ? (value - low) / (high - low) : 0.5) * (to - from) };
}

function plot({ columns, data }, column) {
  const clock = columns.find((each) => /TIME|DATE/.test(each.type))?.name;
  const labelsOf = (name) => [...new Set(data.map((row) => row[name]))];
  // One line for each room, or whatever else the table tells its readings apart by.
  const group = columns.find(({ name, type }) =>
    type === "VARCHAR" && labelsOf(name).length > 1 && labelsOf(name).length <= COLOURS.length)?.name;
  const points = data
    .map((row, index) => ({ x: clock ? Date.parse(row[clock]) : -index, y: row[column], label: row[group] }))
    .filter((point) => point.y !== null && !Number.isNaN(point.x));
  if (!points.length) return null;
  const xs = scale(points.map((point) => point.x), LEFT, WIDTH - 4);
  const ys = scale(points.map((point) => Number(point.y)), HEIGHT - EDGE, 10);
  const labels = labelsOf(group);
  const lines = labels.map((label, index) => shape("polyline", {
    stroke: COLOURS[index],
    points: points.filter((point) => point.label === label).map(({ x, y }) => `${xs.at(x)},${ys.at(y)}`).join(" "),
  }));
  const grid = [ys.low, (ys.low + ys.high) / 2, ys.high].flatMap((value) => [
    shape("line", { x1: LEFT, x2: WIDTH, y1: ys.at(value), y2: ys.at(value) }),
    shape("text", { x: LEFT - 8, y: ys.at(value) + 4, "text-anchor": "end" }, Number(value.toPrecision(4))),
  ]);
  const times = (clock ? [[xs.low, "start"], [xs.high, "end"]] : []).map(([time, anchor]) =>
    shape("text", { x: xs.at(time), y: HEIGHT - 4, "text-anchor": anchor }, new Date(time).toLocaleString()));
  const legend = (group ? labels : []).map((label, index) => {
    const dot = make("span", {}, "● ");
    dot.style.color = COLOURS[index];
    return make("small", {}, dot, String(label));
  });
  const frame = { id: "plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `A plot of ${column}` };
  return make("div", {}, shape("svg", frame, ...grid, ...lines, ...times), make("p", { className: "row" }, legend));
}

async function draw() {
  const names = (await call("GET", "tables")).tables.map((each) => each.table);
  if (!names.length) return [make("p", {}, "There are no sensor tables yet. `lake demo` makes sample ones.")];
  if (!names.includes(chosen.table)) chosen.table = names[0];
  const readings = await call("GET", `readings?${new URLSearchParams({ table: chosen.table, period: chosen.period })}`);
  const columns = readings.columns.map((each) => each.name);
  const numbers = columns.filter((name) => readings.data.some((row) => /number|boolean/.test(typeof row[name])));
  if (!numbers.includes(chosen.column)) chosen.column = numbers[0];
  const choice = (key, label, options) => select(label, options, chosen[key], (value) => {
    chosen[key] = value;
    window.dispatchEvent(new Event("changed"));
  });
  const rows = readings.data.map((row) => columns.map((name) => String(row[name] ?? "")));
  return [
    make("div", { className: "row" },
      choice("table", "Table", names), choice("column", "Column", numbers), choice("period", "Period", PERIODS)),
    chosen.column && plot(readings, chosen.column),
    make("p", { className: "faint" }, `The newest ${rows.length} readings.`),
    make("div", { className: "scroll", tabIndex: 0, role: "region", ariaLabel: "Readings" }, table(columns, rows)),
  ];
}

export default { view: "Sensors", draw };
