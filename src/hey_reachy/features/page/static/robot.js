// The drawn robot, seen from the front, so its left is our right. Poses are millimetres and degrees.

import { byId } from "./common.js";

const sin = (degrees) => Math.sin((degrees * Math.PI) / 180);
const cos = (degrees) => Math.cos((degrees * Math.PI) / 180);

export function drawPose(pose) {
  const heading = pose.yaw + pose.body_yaw;
  const x = pose.y * 0.8;
  const y = -32 - pose.z * 0.8 + 14 * sin(pose.pitch);
  const place = (id, transform) => (byId(id).style.transform = transform);
  place("head", `translate(${x}px, ${y}px) rotate(${-pose.roll}deg)`);
  const squeeze = `scale(${Math.max(0.1, cos(heading))}, ${cos(pose.pitch)})`;
  place("face", `translate(${56 * sin(heading)}px, ${42 * sin(pose.pitch)}px) ${squeeze}`);
  place("right-antenna", `translate(${-42 * cos(heading)}px, -38px) rotate(${pose.right_antenna}deg)`);
  place("left-antenna", `translate(${42 * cos(heading)}px, -38px) rotate(${pose.left_antenna}deg)`);
  place("badge", `translateX(${58 * sin(pose.body_yaw)}px)`);
  byId("face").style.opacity = cos(heading) > -0.1 ? 1 : 0;
  byId("badge").style.opacity = cos(pose.body_yaw) > 0 ? 1 : 0;
  byId("neck").setAttribute("d", `M0 40L${x} ${y}`);
}
