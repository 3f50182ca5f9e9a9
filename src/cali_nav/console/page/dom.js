// Everything that reaches the page from the stack goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const chosen = (name) => document.querySelector(`[name=${name}]:checked`).value;

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

let noticeTimer;

export function tell(text, bad = false) {
  const notice = Object.assign(byId("notice"), { textContent: text, hidden: !text });
  notice.className = bad ? "bad" : "";
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), bad ? 8000 : 2500);
}

// Not confirm(), which would freeze the page and its stop button.
export function ask(text, answer, action) {
  byId("question-text").textContent = text;
  byId("yes").textContent = answer;
  byId("yes").onclick = () => {
    dismiss();
    action();
  };
  byId("no").onclick = dismiss;
  byId("question").hidden = false;
}

export function dismiss() {
  byId("question").hidden = true;
}

export function markStale(figure, note) {
  figure.classList.toggle("stale", Boolean(note));
  figure.dataset.note = note;
}

export function showLegend(legend, entries) {
  const named = entries.filter(([name]) => name);
  legend.replaceChildren(
    ...named.map(([name, [red, green, blue]]) => {
      const swatch = element("i", {});
      swatch.style.background = `rgb(${red} ${green} ${blue})`;
      return element("span", {}, swatch, name);
    }),
  );
}
