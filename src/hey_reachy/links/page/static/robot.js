// The drawn robot, seen from the front, so its left is our right. Poses are millimetres and degrees.

import { html, useLive } from "./kit.js";

const UPRIGHT = { y: 0, z: 0, roll: 0, pitch: 0, yaw: 0, body_yaw: 0, right_antenna: 0, left_antenna: 0 };
const sin = (degrees) => Math.sin((degrees * Math.PI) / 180);
const cos = (degrees) => Math.cos((degrees * Math.PI) / 180);

export function Robot() {
  const pose = useLive((now) => now.pose) ?? UPRIGHT;
  const heading = pose.yaw + pose.body_yaw;
  const [x, y] = [pose.y * 0.8, -32 - pose.z * 0.8 + 14 * sin(pose.pitch)];
  const antenna = (side, angle) => html`
    <g transform="translate(${side * 42 * cos(heading)} -38) rotate(${angle})">
      <path class="wire" d="M0 0V-12l-5-3 10-4-10-4 5-3V-76" /><circle class="dark" cy="-78" r="4" />
    </g>`;
  const face = `translate(${56 * sin(heading)} ${42 * sin(pose.pitch)}) scale(${Math.max(0.1, cos(heading))} ${cos(pose.pitch)})`;
  return html`
    <svg id="robot" viewBox="-130 -175 260 310" role="img" aria-label="The robot, as it stands now">
      <ellipse class="shadow" cy="122" rx="82" ry="9" />
      <rect class="dark" x="-50" y="106" width="100" height="16" rx="7" />
      <path class="rod" d="M0 40L${x} ${y}" />
      <path class="shell" d="M-46 26Q0 38 46 26C72 50 76 112 48 113H-48C-76 112-72 50-46 26Z" />
      ${cos(pose.body_yaw) > 0 && html`<circle class="badge" cx=${58 * sin(pose.body_yaw)} cy="76" r="6" />`}
      <g transform="translate(${x} ${y}) rotate(${-pose.roll})">
        ${antenna(-1, pose.right_antenna)}${antenna(1, pose.left_antenna)}
        <rect class="shell" x="-72" y="-44" width="144" height="88" rx="38" />
        <g id="face" transform=${face} opacity=${cos(heading) > -0.1 ? 1 : 0}>
          <path class="wire" d="M-20 0H20" />
          <circle class="dark" cx="-30" r="22" /><circle class="dark" cx="31" r="18" />
          <circle class="glint" cx="-37" cy="-8" r="5" /><circle class="glint" cx="25" cy="-6" r="4" />
        </g>
      </g>
    </svg>`;
}
