// The posts that link to this one, and older ones that should. They are asked for once they show.

import { request } from "../request.js";

export function watchLinking(form) {
  const part = document.getElementById("linking");
  const list = part.querySelector("div");

  async function refresh() {
    const { pathname } = new URL(form.action);
    part.hidden = pathname.endsWith("/new"); // nothing can link to a post that was never saved
    if (part.hidden || !part.open) return;
    try {
      const html = await (await request(`${pathname}/links`)).text();
      if (html !== list.shown) list.innerHTML = list.shown = html;
    } catch (refusal) {
      list.textContent = list.shown = refusal.message;
    }
  }
  part.addEventListener("toggle", refresh);
  form.addEventListener("answer", refresh);
  addEventListener("focus", refresh); // back from adding a link in another tab
}
