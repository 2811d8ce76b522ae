// Sensor tables, with a plot of one column. Times are shown in the browser's zone.

import { Card, Field, Loaded, html, useData, useEffect, useRef, useState } from "../kit.js";
import uPlot from "../vendor/uplot.js";

const PERIODS = ["all time", "past hour", "today", "yesterday", "past 7 days"];
const COLOURS = ["#e0730f", "#2b83c6", "#2e9e63", "#a460c9", "#d1486c", "#8a8f2a"];
const MOST_MARKED_POINTS = 100;
const HEIGHT = 240;

const isTime = ({ type }) => /TIMESTAMP|DATE/.test(type);
// A bare date would be read as UTC, and a bare time as local.
const moment = (text) => new Date(text.length === 10 ? `${text}T00:00` : text);
const pairs = (names) => names.map((name) => [name, name]);

// The labels come from the whole table, so a period changes no colour.
function linesOf({ columns, data }, column) {
  const clock = columns.find(isTime)?.name;
  const group = columns.find(({ type, labels }) => type === "VARCHAR" && labels.length > 1 && labels.length <= COLOURS.length);
  return (group?.labels ?? [column]).flatMap((label, number) => {
    const points = new Map(data.flatMap((row, index) => {
      const isDrawn = row[column] !== null && row[clock] !== null && (!group || row[group.name] === label);
      return isDrawn ? [[clock ? moment(row[clock]) / 1000 : data.length - index, Number(row[column])]] : [];
    }));
    const xs = [...points.keys()].sort((one, other) => one - other);
    return xs.length ? [{ label, colour: COLOURS[number], values: [xs, xs.map((x) => points.get(x))] }] : [];
  });
}

function Plot({ readings, column }) {
  const box = useRef();
  useEffect(() => {
    const lines = linesOf(readings, column);
    if (!lines.length) return undefined;
    const [ink, rule] = ["--faint", "--line"].map((name) => getComputedStyle(box.current).getPropertyValue(name));
    const axis = { stroke: ink, grid: { stroke: rule, width: 1 }, ticks: { stroke: rule } };
    const time = readings.columns.some(isTime);
    const series = lines.map(({ label, colour, values }) => ({
      label, stroke: colour, width: 2, spanGaps: true,
      points: { show: values[0].length <= MOST_MARKED_POINTS, size: 7, fill: colour },
    }));
    const size = () => ({ width: box.current.clientWidth, height: HEIGHT });
    const range = (_, low, high) => (low < high ? [low - (high - low) / 30, high + (high - low) / 30] : [low - 3600, low + 3600]);
    const options = { ...size(), scales: { x: { time, range } }, axes: [axis, axis], series: [{ label: time ? "Time" : "Row" }, ...series] };
    const plot = new uPlot(options, uPlot.join(lines.map(({ values }) => values)), box.current);
    const sizes = new ResizeObserver(() => box.current && plot.setSize(size()));
    sizes.observe(box.current);
    return () => (sizes.disconnect(), plot.destroy());
  }, [readings, column]);
  return html`<div id="plot" ref=${box} role="img" aria-label="A plot of ${column}" />`;
}

function Readings({ readings, wanted, choose }) {
  const { columns, data } = readings;
  if (!data.length) return html`<p class="faint">There are no readings in that time.</p>`;
  const numbers = columns.map(({ name }) => name).filter((name) => data.some((row) => /number|boolean/.test(typeof row[name])));
  const column = numbers.includes(wanted) ? wanted : numbers[0];
  const cell = (each, value) => (value === null ? "" : !isTime(each) ? String(value)
    : value.length === 10 ? moment(value).toLocaleDateString() : moment(value).toLocaleString());
  return html`
    ${column && html`
      <${Field} name="column" label="Column" value=${column} options=${pairs(numbers)} onChange=${choose} />
      <${Plot} readings=${readings} column=${column} />`}
    <p class="faint">The newest ${data.length} readings.</p>
    <div class="scroll" tabindex="0" role="region" aria-label="Readings">
      <table>
        <thead><tr>${columns.map(({ name }) => html`<th>${name}</th>`)}</tr></thead>
        <tbody>${data.map((row) => html`<tr>${columns.map((each) => html`<td data-name=${each.name}>${cell(each, row[each.name])}</td>`)}</tr>`)}</tbody>
      </table>
    </div>`;
}

function Sensors({ names }) {
  const [chosen, setChosen] = useState({ period: PERIODS[0] });
  const choose = ({ target }) => setChosen({ ...chosen, [target.name]: target.value });
  const table = names.includes(chosen.table) ? chosen.table : names[0];
  if (!table) return html`<p class="faint">There are no sensor tables yet. To record some, set SENSOR_TOPICS under Settings, Advanced.</p>`;
  return html`
    <div class="pair">
      <${Field} name="table" label="Sensor" value=${table} options=${pairs(names)} onChange=${choose} />
      <${Field} name="period" label="Period" value=${chosen.period} options=${pairs(PERIODS)} onChange=${choose} />
    </div>
    <${Loaded} route="readings?${new URLSearchParams({ table, period: chosen.period })}">${(readings) => html`
      <${Readings} readings=${readings} wanted=${chosen.column} choose=${choose} />`}<//>`;
}

export default {
  view: "Sensors",
  Banner: () => useData("pruning").data?.map((text) => html`<p class="banner" role="alert">${text}</p>`),
  Section: () => html`<${Card} title="Readings"><${Loaded} route="tables">${({ tables }) => html`<${Sensors} names=${tables.map((each) => each.table)} />`}<//><//>`,
};
