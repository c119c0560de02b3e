// Keeps a studio page current while the engine works, and ties the list of categories to the map.

import { request } from "./request.js";

const BUSY_MILLISECONDS = 250;
const RESTING_MILLISECONDS = 2000;

// A part where the author has ticked or typed something waits until they are done.
function inUse(part) {
  const typing = part.contains(document.activeElement) && document.activeElement.matches("input, select, textarea");
  const typed = [...part.querySelectorAll("input")].some((field) => field.value !== field.defaultValue);
  return typing || typed || part.querySelector("input:checked") !== null;
}

// Takes the live parts from a fresh copy of the page, and says whether it could take them all.
async function update(response) {
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  let complete = true;
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (!part.isConnected || !next || next.isEqualNode(part)) continue;
    if (inUse(part)) complete = false;
    else replace(part, next);
  }
  return complete;
}

// The keyboard keeps its place, or takes the control that has moved into it.
function replace(part, next) {
  const controls = "a[href], button";
  const place = [...part.querySelectorAll(controls)].indexOf(document.activeElement);
  part.replaceWith(next);
  next.querySelectorAll(controls)[place]?.focus({ preventScroll: true });
}

let timer;
let current = true;
let leaving = false; // a form has been sent, and its answer is the next page
addEventListener("pageshow", () => (leaving = false));

async function follow() {
  const shown = document.getElementById("activity").dataset;
  let busy = Boolean(shown.work);
  try {
    const { work, edition } = document.hidden ? shown : await (await request(shown.source)).json();
    busy ||= Boolean(work);
    if (!current || work !== shown.work || String(edition) !== shown.edition) {
      current = await update(await request(location.href));
    }
  } catch (refusal) {
    // The category has gone. Any other failure may be a restart, so the next round tries again.
    if (refusal.status === 404 && !leaving) return location.assign(document.querySelector(".rail [aria-current]").href);
    busy = false;
  }
  followIn(busy ? BUSY_MILLISECONDS : RESTING_MILLISECONDS);
}

function followIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(follow, milliseconds);
}

followIn(BUSY_MILLISECONDS);

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  leaving = !("inPlace" in form.dataset);
  if (leaving) return;
  event.preventDefault();
  const address = submitter?.getAttribute("formaction") ?? form.action;
  try {
    const response = await request(address, new URLSearchParams(new FormData(form, submitter)));
    form.reset();
    // A field that has been sent is no longer in use.
    if (form.contains(document.activeElement) && document.activeElement.matches("input")) submitter?.focus();
    form.dispatchEvent(new Event("change"));
    document.querySelector("main > .notice.good")?.remove();
    document.querySelector(".studio").classList.add("changed");
    current = await update(response);
    followIn(BUSY_MILLISECONDS);
  } catch (refusal) {
    alert(refusal.message);
  }
});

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
