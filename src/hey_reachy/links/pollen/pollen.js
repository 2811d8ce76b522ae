import { Card, Form, change, html, useData, useState } from "../kit.js";

function Import() {
  const [report, setReport] = useState([]);
  return useData("pollen").data && html`
    <${Card} title="Coming from Pollen's app?">
      <p class="faint">Its personalities, tool choices, Spaces and facts can be copied. Nothing is changed there.</p>
      <${Form} action="Copy them" submit=${() => change("POST", "pollen").then(setReport)} />
      <div role="status">${report.map((line) => html`<p class="faint">${line}</p>`)}</div>
    <//>`;
}

export default { view: "Set-up", order: 80, Section: Import };
