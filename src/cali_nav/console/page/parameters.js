// A control for each parameter, made from what its node declares.

import { byId, element } from "./dom.js";
import { download, get, post } from "./server.js";

const NODES = ["segmenter", "cost_image_builder", "local_planner", "hard_sample_recorder", "command_guard"];
const WIDE_RANGE = 20;
const groups = new Map();
let shownVersion, busy;

function rowFor(node, control) {
  const id = `${node}.${control.name}`;
  const field = control.choices.length
    ? element("select", { id }, ...control.choices.map((choice) => element("option", {}, choice)))
    : element("input", { id, type: "text", className: control.range ? "" : "path", spellcheck: false });
  const row = element("div", { className: "parameter" }, element("label", { htmlFor: id }, control.name), field);
  let slider = null;
  // Across a wide range, a slip of the finger would be a leap.
  if (control.range && control.range[1] - control.range[0] <= WIDE_RANGE) {
    const [min, max] = control.range;
    const step = control.whole ? 1 : 10 ** Math.floor(Math.log10((max - min) / 50));
    slider = element("input", { type: "range", min, max, step, ariaLabel: `${control.name} slider` });
    slider.oninput = () => {
      field.value = slider.value;
      row.editing = true;
    };
    row.append(slider);
  }
  const range = control.range ? ` From ${control.range[0]} to ${control.range[1]}.` : "";
  row.append(element("p", { className: "hint" }, control.description + range));
  row.showValue = (value) => {
    if (!row.editing) for (const input of [field, slider]) if (input) input.value = value;
  };
  field.oninput = () => (row.editing = true);
  row.addEventListener("focusout", () => {
    row.editing = false;
    shownVersion = null;
  });
  row.onchange = async () => {
    await post(`parameters/${node}`, { name: control.name, value: field.value });
    // Read back, so that a refused value does not stay on show.
    row.editing = false;
    shownVersion = null;
  };
  return row;
}

async function refresh(node) {
  const { details, rows } = groups.get(node);
  for (const control of await get(`parameters/${node}`)) {
    if (!rows.has(control.name)) rows.set(control.name, details.appendChild(rowFor(node, control)));
    rows.get(control.name).showValue(control.value);
  }
}

export async function keepParametersInStep(snapshot) {
  const running = NODES.filter((node) => snapshot.nodes[node].message !== "silent");
  const version = `${snapshot.parameter_events} ${running}`;
  if (busy || version === shownVersion || byId("tune").hidden) return;
  [busy, shownVersion] = [true, version];
  for (const node of NODES) groups.get(node).details.hidden = !running.includes(node);
  const outcomes = await Promise.allSettled(running.map(refresh));
  if (outcomes.some(({ reason }) => reason)) setTimeout(() => (shownVersion = null), 1000);
  busy = false;
}

export function startParameters() {
  for (const node of NODES) {
    const details = element("details", { open: node === "cost_image_builder" }, element("summary", {}, node));
    groups.set(node, { details: byId("parameters").appendChild(details), rows: new Map() });
  }
  byId("save-parameters").onclick = () => download("cali_nav.yaml", "parameters.yaml");
}
