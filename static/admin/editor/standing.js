// Keeping the post's status true, and noticing a login, while the editor stays open.

import { request } from "../request.js";
import { isLoggedOut, mindingLogin } from "./messages.js";
import { addressOf } from "./typing.js";

const RESTING_MILLISECONDS = 30_000;
const LOGGED_OUT_MILLISECONDS = 2000;
const TICK_MILLISECONDS = 500;

export function watchStanding(form) {
  const notice = document.getElementById("moved-on");
  let [checked, due, asking, shown] = [0, 0, false, undefined];

  async function check() {
    const state = document.getElementById("state");
    const query = new URLSearchParams({ status: form.elements.status.value });
    const { html, change, seconds_to_go } = await (await mindingLogin(request(`${addressOf(form, "standing")}?${query}`))).json();
    if (!state.isConnected || form.ariaBusy) return; // a save has newer word
    if (html !== shown) document.getElementById("standing").innerHTML = shown = html;
    if (notice.textContent !== (change ?? "")) notice.textContent = change;
    notice.hidden = !change;
    due = Date.now() + Math.min(RESTING_MILLISECONDS, (seconds_to_go ?? Infinity) * 1000);
  }

  // By the clock, since a timer stops while the computer sleeps.
  setInterval(async () => {
    const next = isLoggedOut() ? checked + LOGGED_OUT_MILLISECONDS : due;
    if (asking || Date.now() < next || document.hidden) return;
    [asking, checked, due] = [true, Date.now(), 0];
    await check().catch(() => (due = Date.now() + RESTING_MILLISECONDS));
    asking = false;
  }, TICK_MILLISECONDS);

  addEventListener("focus", () => (due = 0));
  form.addEventListener("answer", () => {
    [due, shown] = [0, undefined];
    notice.hidden = true;
  });
}
