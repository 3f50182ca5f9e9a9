// The state and its reason, and each node's health.

import { byId, element } from "./dom.js";

const MOODS = {
  good: ["driving", "turning", "reached"],
  wary: ["waiting", "recovering", "teleoperated"],
  bad: ["blocked", "stuck", "stopped", "emergency_stop", "unknown", "no_connection"],
};
let shownNodes;

function write(id, text) {
  // A screen reader would announce the same text again.
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function showStatus({ state, reason, armed, nodes, frame_rate, delay }) {
  const pressed = state === "emergency_stop" && reason.includes("e_stop");
  const words = pressed ? "release the stop, then arm" : reason.replace("emergency stop: ", "");
  write("state", state.replace("_", " "));
  write("reason", words);
  write("frame-rate", frame_rate ?? "–");
  write("delay", delay ?? "–");
  byId("state").className = Object.keys(MOODS).find((mood) => MOODS[mood].includes(state)) ?? "";
  byId("release").hidden = !pressed;
  byId("arm").hidden = armed || pressed || ["unknown", "no_connection"].includes(state);
  byId("disarm").hidden = !armed;
  if (shownNodes !== (shownNodes = JSON.stringify(nodes))) {
    byId("nodes").replaceChildren(...Object.entries(nodes).map(itemFor));
  }
}

function itemFor([node, { ok, message, figures }]) {
  const title = Object.entries(figures).map((figure) => figure.join(": ")).join("\n");
  return element("li", { className: ok ? "" : "faulty", title }, ok ? node : `${node}: ${message}`);
}
