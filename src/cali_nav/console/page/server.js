// Addresses are relative, so each carries the token that is in the page's own.

import { element, sleep, tell } from "./dom.js";

let clock = 0;

// The console's clock, as last heard. By it the console tells a request that was held up.
export function noteClock(latest) {
  clock = latest;
}

export async function request(path, body, patience = 15000) {
  const options = body && { method: "POST", body: JSON.stringify(body), headers: { "Console-Clock": clock } };
  const response = await fetch(path, { ...options, signal: AbortSignal.timeout(patience) }).catch(() => {
    throw new Error("The console cannot be reached.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export const get = async (path, patience) => (await request(path, null, patience)).json();

export async function post(path, body = {}, patience) {
  try {
    tell(await (await request(path, body, patience)).json());
    return true;
  } catch (error) {
    tell(error.message, true);
    return false;
  }
}

export async function download(name, path, body) {
  try {
    const href = URL.createObjectURL(await (await request(path, body, 600000)).blob());
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  } catch (error) {
    tell(error.message, true);
  }
}

// Asks for the next only when the last has been shown, so that nothing queues up.
export async function follow(pathOf, show) {
  for (let after = 0; ; ) {
    try {
      if (document.hidden) await sleep(300);
      else {
        const asked = performance.now();
        const found = await get(`${pathOf()}after=${after}`, 4000);
        if (found) {
          after = found.heard_at;
          await show(found, asked);
        }
      }
    } catch {
      await sleep(500);
    }
  }
}

export function pictureOf(base64) {
  return createImageBitmap(new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt())]));
}
