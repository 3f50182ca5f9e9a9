// Joins the parts of the page, and keeps up its link to the console.

import { checkCameraAge, startCamera } from "./camera.js";
import { ask, byId, chosen, dismiss, sleep, tell } from "./dom.js";
import { checkMapAge, showSurroundings, startMap } from "./map.js";
import { held, letGo, startPad } from "./pad.js";
import { keepParametersInStep, startParameters } from "./parameters.js";
import { keepSamplesInStep, startSamples } from "./samples.js";
import { noteClock, post } from "./server.js";
import { showStatus } from "./status.js";

const TURN = 80;
const SILENCE = 1500;
const NO_CONNECTION = {
  state: "no_connection",
  reason: "this page cannot reach the console, and cannot stop the robot",
  nodes: {},
};
let link;
let heardAt = performance.now();
let connectedAt = 0;
let delay = 0;

function connect() {
  link?.close();
  const socket = (link = new WebSocket(new URL("link", location.href.replace("http", "ws"))));
  const takeTurn = () => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify({ drive: held }));
  connectedAt = performance.now();
  socket.onopen = takeTurn;
  socket.onmessage = ({ data }) => {
    setTimeout(takeTurn, TURN);
    const snapshot = JSON.parse(data);
    [heardAt, delay] = [performance.now(), Number(snapshot.delay)];
    noteClock(snapshot.clock);
    showStatus(snapshot);
    showSurroundings(snapshot.surroundings);
    keepParametersInStep(snapshot);
    keepSamplesInStep(snapshot);
  };
}

function keepWatch() {
  checkCameraAge(delay);
  checkMapAge();
  if (performance.now() - heardAt < SILENCE) return;
  // Or the robot would set off again when the link returns.
  letGo();
  showStatus(NO_CONNECTION);
  if (performance.now() - connectedAt > 2 * SILENCE) connect();
}

let stopping = false;

async function stop() {
  letGo();
  dismiss();
  if (link.readyState === WebSocket.OPEN) link.send(JSON.stringify({ stop: true }));
  if (stopping) return post("stop", {}, 3000);
  stopping = true;
  tell("Stopping…");
  while (!(await post("stop", {}, 3000))) await sleep(200);
  stopping = false;
}

// On the way down: a finger that slides never makes a click.
byId("stop").onpointerdown = stop;
byId("stop").onclick = (event) => event.detail === 0 && stop();
addEventListener("keydown", (event) => event.key === "Escape" && !event.repeat && stop());
byId("arm").onclick = () =>
  ask(
    "The camera cannot see the ground round the robot, or just ahead of it. Is that clear? With a goal, the robot sets off at once.",
    "It is clear: arm",
    () => post("arm"),
  );
for (const button of document.querySelectorAll("[data-post]")) button.onclick = () => post(button.dataset.post);
byId("tabs").onchange = () => {
  for (const tab of document.querySelectorAll(".tab")) tab.hidden = tab.id !== chosen("tab");
};
// A browser may have restored the choice of an earlier visit.
byId("tabs").onchange();

for (const start of [startCamera, startMap, startPad, startParameters, startSamples, connect]) start();
setInterval(keepWatch, 200);
