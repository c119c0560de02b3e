// The live preview: the server's own rendering, in the readers' stylesheet.

import { ask, paced } from "./typing.js";

const PREVIEW_MILLISECONDS = 250;

export function watchPreview(form) {
  const pane = document.getElementById("preview");
  const toggle = document.getElementById("toggle-preview");
  const frame = pane.querySelector("iframe");
  let loaded;
  let blocks = [];

  async function draw() {
    if (pane.hidden) return;
    const page = await (loaded ??= load(frame));
    const fresh = page.createElement("template");
    try {
      fresh.innerHTML = (await (await ask(form, "preview")).json()).html;
    } catch (error) {
      fresh.content.append(error.message);
    }
    page.querySelector("h1").textContent = form.elements.title.value;
    const first = !blocks.length;
    blocks = patch(page.querySelector(".prose"), blocks, [...fresh.content.childNodes]);
    if (first) follow();
  }

  // Keep the preview as far down as the text is.
  function follow() {
    if (pane.hidden || !blocks.length) return;
    const range = (view) => Math.max(1, view.document.documentElement.scrollHeight - view.innerHeight);
    frame.contentWindow.scrollTo({ top: (scrollY / range(window)) * range(frame.contentWindow), behavior: "instant" });
  }
  addEventListener("scroll", follow);
  const drawSoon = paced(form, PREVIEW_MILLISECONDS, draw);

  form.addEventListener("input", drawSoon);
  form.addEventListener("change", drawSoon);
  toggle.addEventListener("click", () => {
    pane.hidden = !pane.hidden;
    toggle.ariaPressed = !pane.hidden;
    form.dispatchEvent(new CustomEvent("preview", { detail: !pane.hidden }));
    drawSoon({ now: true });
  });
}

async function load(frame) {
  frame.srcdoc = frame.dataset.page;
  await new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
  frame.contentDocument.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link) return;
    event.preventDefault();
    const target = link.getAttribute("href");
    if (!target.startsWith("#")) return open(link.href, "_blank", "noopener");
    const named = (id) => frame.contentDocument.getElementById(id);
    (named(target.slice(1)) ?? named(decodeURIComponent(target.slice(1))))?.scrollIntoView();
  });
  return frame.contentDocument;
}

// Replace only the blocks that changed, so that images and players stay as they are, and scroll
// to them. Returns each block now shown, with the HTML it came as.
function patch(prose, old, nodes) {
  const fresh = nodes.map((node) => ({ node, html: node.outerHTML ?? node.data }));
  const shared = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < shared && old[head].html === fresh[head].html) head += 1;
  while (head + tail < shared && old.at(-1 - tail).html === fresh.at(-1 - tail).html) tail += 1;

  const kept = old.slice(old.length - tail);
  const added = fresh.slice(head, fresh.length - tail);
  for (const { node } of old.slice(head, old.length - tail)) node.remove();
  for (const { node } of added) prose.insertBefore(node, kept[0]?.node ?? null);
  if (old.length) added.find(({ node }) => node.scrollIntoView)?.node.scrollIntoView({ block: "nearest" });
  return [...old.slice(0, head), ...added, ...kept];
}
