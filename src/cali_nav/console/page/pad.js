// Driving by hand, for as long as the pad or an arrow key is held.

import { byId } from "./dom.js";

const KEYS = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, 1], ArrowRight: [0, -1] };
const DEAD_ZONE = 0.12;
const pad = byId("pad");
const keysDown = new Set();
let pointer = null;

// Forward and left, from -1 to 1, or null.
export let held = null;

function hold(command) {
  held = command;
  const [forward, left] = command ?? [0, 0];
  pad.classList.toggle("held", Boolean(command));
  Object.assign(byId("knob").style, { top: `${50 - 30 * forward}%`, left: `${50 - 30 * left}%` });
}

export function letGo() {
  keysDown.clear();
  pointer = null;
  hold(null);
}

function onPointer(event) {
  if (event.pointerId !== pointer) return;
  const box = pad.getBoundingClientRect();
  const offsets = [(event.clientY - box.top) / box.height, (event.clientX - box.left) / box.width];
  const shares = offsets.map((offset) => Math.min(Math.max((0.5 - offset) / 0.35, -1), 1));
  hold(shares.map((share) => (Math.abs(share) < DEAD_ZONE ? 0 : share)));
}

function onKey(event) {
  // On macOS, a key that is released while Command is down is never reported.
  if (event.metaKey || event.key === "Meta") return letGo();
  if (!(event.key in KEYS)) return;
  event.preventDefault();
  // After a stop, a key that is still down must be pressed anew.
  if (event.repeat) return;
  if (event.type === "keydown") keysDown.add(event.key);
  else keysDown.delete(event.key);
  const sum = (axis) => [...keysDown].reduce((total, key) => total + KEYS[key][axis], 0);
  hold(keysDown.size ? [sum(0), sum(1)] : null);
}

export function startPad() {
  pad.onpointerdown = (event) => {
    if (event.button !== 0) return;
    pad.setPointerCapture((pointer = event.pointerId));
    onPointer(event);
  };
  pad.onpointermove = onPointer;
  pad.onpointerup = pad.onpointercancel = pad.onlostpointercapture = pad.onblur = letGo;
  pad.onkeydown = pad.onkeyup = onKey;
  pad.oncontextmenu = (event) => event.preventDefault();
  addEventListener("blur", letGo);
  document.addEventListener("visibilitychange", letGo);
}
