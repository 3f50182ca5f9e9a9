// The gallery of hard samples.

import { ask, byId, element } from "./dom.js";
import { download, get, post } from "./server.js";

const PAGE = 24;
let limit = PAGE;
let shownVersion;
let cards = new Map();

function cardFor({ name, reason, score, state }) {
  const discard = element("button", { hidden: state !== "new" }, "Discard");
  discard.onclick = () => ask(`Discard ${name} for good?`, "Discard", () => post("discard", { name }).then(refresh));
  return element(
    "div",
    { className: "card" },
    element("img", { src: `thumbnail?${new URLSearchParams({ name })}`, alt: name, loading: "lazy" }),
    element("span", {}, `${reason} · ${score.toFixed(2)} · ${state}`),
    element("span", { className: "hint", title: name }, name),
    discard,
  );
}

async function refresh() {
  try {
    const samples = await get("samples");
    const keyed = samples.slice(0, limit).map((sample) => [JSON.stringify(sample), sample]);
    cards = new Map(keyed.map(([key, sample]) => [key, cards.get(key) ?? cardFor(sample)]));
    byId("cards").replaceChildren(...cards.values());
    byId("sample-count").textContent = `Samples in the store: ${samples.length}.`;
    byId("more").hidden = samples.length <= limit;
  } catch (error) {
    byId("sample-count").textContent = error.message;
  }
}

export function keepSamplesInStep(snapshot) {
  const version = byId("samples").hidden ? null : JSON.stringify(snapshot.nodes.hard_sample_recorder.figures);
  if (version && version !== shownVersion) refresh();
  shownVersion = version;
}

export function startSamples() {
  byId("export").onclick = () => download("task.zip", "export", {}).then(refresh);
  byId("more").onclick = () => {
    limit += PAGE;
    refresh();
  };
}
