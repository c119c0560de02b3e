// Keeps a studio page current while the engine works, and ties the list of categories to the map.

import { request } from "./request.js";

const BUSY_MILLISECONDS = 250;
const RESTING_MILLISECONDS = 2000;

// A part where the author has ticked or typed something waits until they are done.
function inUse(part) {
  const typing = part.contains(document.activeElement) && document.activeElement.matches("input, select, textarea");
  return typing || part.querySelector("input:checked") !== null;
}

// Says whether every part could be brought up to date.
async function refresh() {
  const text = await (await request(location.href)).text();
  const fresh = new DOMParser().parseFromString(text, "text/html");
  let complete = true;
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (!next || next.isEqualNode(part)) continue;
    if (inUse(part)) complete = false;
    else part.replaceWith(next);
  }
  return complete;
}

async function follow(current = true) {
  const shown = document.getElementById("activity").dataset;
  let busy = false;
  if (!document.hidden) {
    try {
      const { work, edition } = await (await request(shown.source)).json();
      busy = Boolean(work || shown.work);
      if (!current || work !== shown.work || String(edition) !== shown.edition) current = await refresh();
    } catch (refusal) {
      if (refusal.status === 404) return location.assign(document.querySelector(".rail [aria-current]").href);
      // The server may be restarting, so the next round tries again.
    }
  }
  setTimeout(follow, busy ? BUSY_MILLISECONDS : RESTING_MILLISECONDS, current);
}

setTimeout(follow, BUSY_MILLISECONDS);

// Pointing at a category in the list fades the others on the map.
for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, (event) => {
    const wanted = event.target.closest(".category-list a")?.getAttribute("href");
    for (const shape of document.querySelectorAll(".overview [data-region]")) {
      shape.classList.toggle("faded", Boolean(wanted) && shape.dataset.region !== wanted);
    }
  });
}

// data-chooses="value" on a field: typing in it ticks the radio button that it belongs to.
document.addEventListener("input", ({ target }) => {
  if (target.dataset.chooses) target.form.elements.mode.value = target.dataset.chooses;
});
