// The editor: joins its parts, and binds the keyboard.

import { choose } from "../picker.js";
import { addFiles, addItem, acceptFiles } from "./files.js";
import { watchLinking } from "./linking.js";
import { watchPanel } from "./panel.js";
import { watchPreview } from "./preview.js";
import { watchSaving } from "./saving.js";
import { watchStanding } from "./standing.js";
import { command, enhance } from "./text.js";

const form = document.getElementById("editor");
const { title, body } = form.elements;
const click = (id) => () => document.getElementById(id)?.click();

enhance(form);
acceptFiles(form);
watchSaving(form);
watchStanding(form);
watchPreview(form);
watchPanel(form);
watchLinking(form);

const tools = form.querySelector(".tools");
tools.addEventListener("mousedown", (event) => event.preventDefault()); // the text keeps the focus
tools.addEventListener("click", (event) => {
  const name = event.target.closest("[data-command]")?.dataset.command;
  if (name) command(name);
});

document.getElementById("add-media").addEventListener("click", async () => {
  const { selectionStart, selectionEnd } = body;
  const chosen = await choose();
  body.setSelectionRange(selectionStart, selectionEnd); // a closing dialog puts the cursor at the start
  if (chosen.files) addFiles(form, chosen.files);
  if (chosen.item) addItem(form, chosen.item);
});

title.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  body.focus();
});

// Bold, italic, link and indentation are OverType's own.
const SHORTCUTS = {
  s: click("save"),
  p: click("toggle-preview"),
  ".": click("toggle-panel"),
  e: () => document.activeElement === body && command("toggleCode"),
  Enter() {
    if (!document.getElementById("save")) return; // it is in the trash
    document.getElementById("publishing").showPopover();
    form.querySelector("#publishing .primary").focus();
  },
};
const MODIFIER = /Mac|iP/.test(navigator.platform) ? "metaKey" : "ctrlKey";
function runShortcut(event) {
  if (!event[MODIFIER] || event.altKey || !Object.hasOwn(SHORTCUTS, event.key)) return;
  event.preventDefault();
  if (!event.repeat) SHORTCUTS[event.key]();
}
document.addEventListener("keydown", runShortcut, { capture: true });
