// The camera's picture, with one layer and the arcs over it.

import { strokeArcs } from "./arcs.js";
import { byId, chosen, markStale, showLegend } from "./dom.js";
import { follow, pictureOf } from "./server.js";

const WIDTH = 960;
const STALE = 700;
const LONG_POLL = 800;
const figure = byId("camera");
const canvas = figure.querySelector("canvas");
let takenAt = null;

async function show(view, askedAt) {
  // The console holds a request only so long. Any more was spent on the way here.
  const heldUp = Math.max(performance.now() - askedAt - LONG_POLL, 0);
  const [frame, layer] = await Promise.all([view.frame, view.layer].map((text) => text && pictureOf(text)));
  Object.assign(canvas, { width: WIDTH, height: Math.round((WIDTH * frame.height) / frame.width) });
  const context = canvas.getContext("2d");
  const plain = chosen("layer") === "none";
  context.drawImage(frame, 0, 0, canvas.width, canvas.height);
  if (layer) {
    context.scale(canvas.width / layer.width, canvas.height / layer.height);
    if (!plain) context.drawImage(layer, 0, 0);
    strokeArcs(context, view.arcs, layer.width / 400);
  }
  showLegend(byId("camera-legend"), plain ? [] : view.legend);
  takenAt = performance.now() - 1000 * view.age - heldUp;
}

// `delay` is the stack's own, in ms: a frame may be old by the time that it is heard.
export function checkCameraAge(delay) {
  const age = performance.now() - takenAt + delay;
  const note = age > STALE ? `This picture is ${Math.ceil(age / 1000)} s old` : "";
  markStale(figure, takenAt === null ? "No picture yet" : note);
}

export function startCamera() {
  follow(() => `view?layer=${chosen("layer").replace("none", "labels")}&`, show);
}
