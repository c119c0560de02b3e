// The side panel: suggestions as the author types, rules for related posts, and the date.

import { request } from "../request.js";
import { link } from "./text.js";
import { ask, paced } from "./typing.js";

const SUGGEST_MILLISECONDS = 900;
const SEARCH_MILLISECONDS = 150;

export function watchPanel(form) {
  const panel = document.getElementById("panel");
  const toggle = document.getElementById("toggle-panel");
  const suggestions = document.getElementById("suggestions");
  const beside = matchMedia("(min-width: 60rem)");

  const suggestSoon = paced(form, SUGGEST_MILLISECONDS, async () => {
    if (panel.hidden) return;
    const html = await ask(form, "suggestions").then((response) => response.text(), () => "");
    if (html !== suggestions.shown) suggestions.innerHTML = suggestions.shown = html;
    markTaken(form, suggestions);
  });

  function show(open) {
    panel.hidden = !open;
    panel.dataset.ready = "";
    toggle.ariaPressed = open;
    suggestSoon({ now: true });
  }
  show(beside.matches);
  beside.addEventListener("change", () => show(beside.matches));
  toggle.addEventListener("click", () => show(panel.hidden));
  form.addEventListener("preview", (event) => show(!event.detail && beside.matches));
  // Where the panel covers the text, it would also lie under any news.
  form.addEventListener("answer", () => {
    if (!beside.matches && form.querySelector("#answer [role=alert]") && !panel.querySelector("[aria-invalid]")) show(false);
  });
  // Not while the author is in the panel, where a longer list would move the fields.
  form.querySelector("main").addEventListener("input", suggestSoon);
  panel.addEventListener("input", (event) => event.target.name === "tags" && markTaken(form, suggestions));

  suggestions.addEventListener("click", (event) => {
    const offer = event.target.closest("[data-tag]");
    if (offer) addTag(form, offer.dataset.tag);
    const post = event.target.closest("[data-path]")?.dataset;
    if (!post) return;
    if (!beside.matches) show(false);
    link(post.path, post.title);
  });

  const revealFault = () => {
    const field = form.querySelector("[data-swap] [aria-invalid]:not([data-seen])");
    if (!field) return;
    field.dataset.seen = "";
    field.closest("[popover]")?.showPopover();
    if (panel.contains(field)) {
      show(true);
      field.closest("details").open = true;
    }
    field.focus();
  };
  revealFault();
  form.addEventListener("change", revealFault);
  // A half-typed date stops every save, and the browser can say so only where the field shows.
  form.addEventListener("invalid", ({ target }) => target.closest("[popover]")?.showPopover(), { capture: true });

  watchRules(form, panel);
  namePublishButton(form);
  for (const type of ["input", "change"]) form.addEventListener(type, () => namePublishButton(form));
}

function hasTag(form, tag) {
  const listed = (text) => `,${text.trim().toLowerCase().replace(/\s*[,，]\s*/g, ",")},`;
  return listed(form.elements.tags.value).includes(listed(tag));
}

function addTag(form, tag) {
  if (hasTag(form, tag)) return;
  const field = form.elements.tags;
  field.value = [field.value.replace(/[\s,，]+$/, ""), tag].filter(Boolean).join(", ");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// An offer that is taken keeps its place, or a double click would add the next one too.
function markTaken(form, suggestions) {
  for (const offer of suggestions.querySelectorAll("[data-tag]")) offer.ariaDisabled = hasTag(form, offer.dataset.tag);
}

function watchRules(form, panel) {
  const part = (id) => document.getElementById(id);
  const searchSoon = paced(form, SEARCH_MILLISECONDS, async () => {
    const { value, dataset } = part("find-post");
    const found = value.trim() && request(`${dataset.address}?${new URLSearchParams({ q: value })}`);
    part("found").innerHTML = found && (await found.then((response) => response.text(), () => ""));
  });
  panel.addEventListener("input", (event) => event.target.id === "find-post" && searchSoon());
  panel.addEventListener("click", (event) => {
    const row = event.target.closest("#found button")?.nextElementSibling.content;
    if (!row) return;
    const rule = row.querySelector("select");
    form.elements[rule.name]?.closest("li").remove();
    part("rules").append(row);
    part("found").innerHTML = part("find-post").value = "";
    rule.focus();
    rule.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

function namePublishButton(form) {
  const button = document.getElementById("publish");
  if (!button) return;
  const { value, dataset } = form.elements.published_at;
  // Swedish writes dates as the field does, so the two compare as text.
  const later = value && value > new Date().toLocaleString("sv", { timeZone: dataset.zone }).replace(" ", "T");
  button.textContent = later ? "Schedule" : value ? "Publish with this date" : "Publish now";
}
