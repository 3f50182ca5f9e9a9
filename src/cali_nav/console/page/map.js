// The view from above. Up is the odometry's x, so the ground stays still while the robot turns.

import { strokeArcs, strokeSegments } from "./arcs.js";
import { byId, chosen, markStale, showLegend } from "./dom.js";
import { follow, pictureOf, post } from "./server.js";

const GOAL = "#ffcc1a";
const GROUND_LIFETIME = 3000;
const figure = byId("map");
const canvas = figure.querySelector("canvas");
let ground, surroundings, heardAt, toScreen;
let metresAcross = 5;
let draft = [];

export function showSurroundings(latest) {
  if (!latest) return;
  surroundings = latest;
  heardAt = performance.now() - 1000 * latest.age;
  draw();
}

export function checkMapAge() {
  const age = (performance.now() - heardAt) / 1000;
  const note = age > 1 ? `This position is ${Math.ceil(age)} s old` : "";
  markStale(figure, surroundings ? note : "No position yet");
}

function draw() {
  if (!surroundings) return;
  const [x, y, yaw] = surroundings.pose;
  const [width, height] = [figure.clientWidth, figure.clientHeight].map((side) => side * devicePixelRatio);
  const context = Object.assign(canvas, { width, height }).getContext("2d");
  const scale = Math.min(width, height) / metresAcross;
  const pixel = devicePixelRatio / scale;
  toScreen = new DOMMatrix([0, -scale, -scale, 0, width / 2, height / 2]).translate(-x, -y);
  context.setTransform(toScreen);
  if (ground && performance.now() < ground.shownAt + GROUND_LIFETIME) {
    const { picture, origin, cell } = ground;
    context.imageSmoothingEnabled = false;
    context.drawImage(picture, ...origin, picture.width * cell, picture.height * cell);
  }
  drawGrid(context, x, y, Math.max(width, height) / scale, pixel);
  const route = surroundings.route;
  strokeSegments(context, route.slice(1).flatMap((end, index) => [route[index], end]), GOAL, 2 * pixel);
  context.translate(x, y);
  context.rotate(yaw);
  strokeArcs(context, surroundings.markers, pixel);
  drawBody(context, surroundings.markers.footprint, pixel);
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  drawPins(context, surroundings.markers.goals, GOAL);
  drawPins(context, draft, "#ffffff");
  Object.assign(context, { fillStyle: "#ffffffb0", textAlign: "left", font: "12px system-ui" });
  context.fillText(`Squares of ${gridStep()} m`, 10, figure.clientHeight - 14);
}

const gridStep = () => (metresAcross > 20 ? 5 : 1);

function drawGrid(context, x, y, reach, pixel) {
  const step = gridStep();
  const ends = [];
  for (let offset = -reach; offset < reach; offset += step) {
    const [east, north] = [x, y].map((at) => step * Math.round((at + offset) / step));
    ends.push([east, y - reach], [east, y + reach], [x - reach, north], [x + reach, north]);
  }
  strokeSegments(context, ends, "#ffffff18", pixel);
}

function drawBody(context, outline, pixel) {
  const [front, side] = outline[0];
  context.fillStyle = "#10171c";
  context.fillRect(-front, -side, 2 * front, 2 * side);
  const nose = [[-front / 3, side / 2], [front / 2, 0], [front / 2, 0], [-front / 3, -side / 2]];
  strokeSegments(context, [...outline, ...nose], "#ffffff", 2 * pixel);
}

// A goal that is out of view is pinned to the edge, with its distance.
function drawPins(context, places, colour) {
  Object.assign(context, { font: "600 11px system-ui", textAlign: "center", textBaseline: "middle" });
  const middle = [figure.clientWidth / 2, figure.clientHeight / 2];
  places.forEach(([x, y], index) => {
    const point = toScreen.transformPoint({ x, y });
    const offsets = [point.x, point.y].map((at, axis) => at / devicePixelRatio - middle[axis]);
    const beyond = Math.max(1, ...offsets.map((offset, axis) => Math.abs(offset) / (middle[axis] - 20)));
    const [left, top] = offsets.map((offset, axis) => middle[axis] + offset / beyond);
    const distance = Math.hypot(x - surroundings.pose[0], y - surroundings.pose[1]);
    context.fillStyle = colour;
    context.beginPath();
    context.arc(left, top, beyond > 1 ? 16 : 10, 0, 2 * Math.PI);
    context.fill();
    context.fillStyle = "#182016";
    context.fillText(beyond > 1 ? `${Math.round(distance)} m` : index + 1, left, top);
  });
}

const send = (goals) => post("goals", { goals, frame: surroundings.frame });

function setDraft(places) {
  draft = places;
  byId("draft").hidden = !draft.length;
  byId("send").textContent = `Send ${draft.length}`;
  draw();
}

function onClick(event) {
  if (figure.classList.contains("stale")) return;
  const onScreen = { x: event.offsetX * devicePixelRatio, y: event.offsetY * devicePixelRatio };
  const { x, y } = toScreen.inverse().transformPoint(onScreen);
  if (chosen("mode") === "goal") send([[x, y]]);
  else setDraft([...draft, [x, y]]);
}

function zoom(factor) {
  metresAcross = Math.min(Math.max(metresAcross * factor, 2), 80);
  draw();
}

export function startMap() {
  canvas.onclick = onClick;
  byId("zoom-in").onclick = () => zoom(1 / 1.5);
  byId("zoom-out").onclick = () => zoom(1.5);
  byId("modes").onchange = () => setDraft([]);
  byId("undo").onclick = () => setDraft(draft.slice(0, -1));
  byId("send").onclick = async () => (await send(draft)) && setDraft([]);
  follow(
    () => "ground?",
    async (latest) => {
      ground = { ...latest, picture: await pictureOf(latest.picture), shownAt: performance.now() };
      showLegend(byId("map-legend"), latest.legend);
    },
  );
}
