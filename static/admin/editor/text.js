// Changing the text on the author's behalf: formatting, links and whole paragraphs.

import { colour } from "./colours.js";

let editor;
let format;

export function enhance(form) {
  const { body } = form.elements;
  format = () => form.elements.format.value;
  editor = colour(document.getElementById("text"), () => format() === "markdown");

  form.addEventListener("change", () => editor.updatePreview());
  body.addEventListener("paste", (event) => {
    const pasted = event.clipboardData.getData("text/plain").trim();
    const isAddress = (text) => /^https?:\/\/[^\s<>()]+$/.test(text);
    if (format() === "text" || !isAddress(pasted) || !/^[^\n/]+$/.test(selected())) return;
    event.preventDefault();
    link(pasted);
  });
}

export function command(name) {
  if (name === "toggleCode" && (selected().includes("\n") || onEmptyLine())) fence();
  else if (format() === "markdown") editor.performAction(name);
}

// At the cursor, as if typed, so that it can be undone.
function insert(text) {
  editor.textarea.focus({ preventScroll: true });
  editor.insertAtCursor(text);
}

export function insertParagraph(text) {
  const { value, selectionStart } = editor.textarea;
  const breaks = value.slice(Math.max(0, selectionStart - 2), selectionStart).match(/\n*$/)[0].length;
  const before = selectionStart ? "\n".repeat(2 - breaks) : "";
  insert(`${before}${text}\n\n`);
}

// Without moving the cursor or the focus, since the author may have typed on.
export function replace(old, text) {
  const { textarea } = editor;
  const start = textarea.value.indexOf(old);
  if (start < 0) return;
  textarea.setRangeText(text, start, start + old.length, "preserve");
  textarea.dispatchEvent(new Event("input", { bubbles: true }));
}

// Link the selected words, or with none selected, `title`.
export function link(address, title = "") {
  const words = selected();
  const written = {
    markdown: `[${words || title.replace(/[[\]\\<>*_`$&~]/g, "\\$&")}](${address})`,
    html: `<a href="${escaped(address)}">${words || escaped(title)}</a>`,
    text: `${words || title} (${new URL(address, location.href)})`,
  };
  const { value, selectionStart } = editor.textarea;
  const gap = !words && /[\w.,:;!?]/.test(value[selectionStart - 1] ?? "") ? " " : "";
  insert(gap + written[format()]);
}

export function escaped(text) {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function selected() {
  const { value, selectionStart, selectionEnd } = editor.textarea;
  return value.slice(selectionStart, selectionEnd);
}

function onEmptyLine() {
  const { value, selectionStart: at } = editor.textarea;
  return [value[at - 1], value[at]].every((character) => (character ?? "\n") === "\n");
}

function fence() {
  if (format() !== "markdown") return;
  const { textarea } = editor;
  const afterOpening = textarea.selectionStart + "```".length;
  insert(`\`\`\`\n${selected().trimEnd()}\n\`\`\`\n`);
  textarea.setSelectionRange(afterOpening, afterOpening); // where the language is named
}
