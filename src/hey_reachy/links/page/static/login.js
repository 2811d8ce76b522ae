// What a browser sees until it is let in.

import { Button, Card, Field, Form, call, html, keepKey, useEffect, useState } from "./kit.js";

const pair = (by_antenna) => call("POST", "pairing", { by_antenna });

function ByAntenna() {
  const [words, setWords] = useState("");
  async function ask() {
    setWords("Now push one of the robot's antennas to the side. You have 30 seconds.");
    await pair(true).then(({ key }) => keepKey(key), (error) => setWords(error.message));
  }
  return html`
    <${Card} title="Show that you are beside the robot">
      <p>Press the button, and then push one of the robot's antennas. This browser then stays let in.</p>
      <${Button} class="main" text="Let me in" act=${ask} />
      <p class="call" role="status">${words}</p>
    <//>`;
}

export function Login() {
  const [answer, setAnswer] = useState();
  useEffect(() => void pair(false).then((got) => (got.key ? keepKey(got.key) : setAnswer(got)), () => setAnswer({})), []);
  const submit = async (given) => keepKey((await call("POST", "login", given)).key);
  return answer && html`
    ${answer.may_pair && html`<${ByAntenna} />`}
    <${Card} title=${answer.may_pair ? "Or give its token" : "This robot needs its token"}>
      ${!answer.may_pair && html`<p class="faint">Open the link that the assistant printed when it started, or give its token here.</p>`}
      <${Form} action="Log in" submit=${submit}>
        <${Field} name="given" label="Token" type="password" autocomplete="current-password" required />
      <//>
    <//>`;
}
