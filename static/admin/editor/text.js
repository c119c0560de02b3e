// Changing the text on the author's behalf: formatting, links and whole paragraphs.

import { colour } from "./colours.js";
import { inAddress, inLiteral } from "./context.js";
import { advance, keepPlace, movePlaces } from "./places.js";

const BUSY_MILLISECONDS = 100;

let editor;
let format;
let composing = false;

export function enhance(form) {
  const { body } = form.elements;
  format = () => form.elements.format.value;
  editor = colour(document.getElementById("text"), () => format() === "markdown");
  // A reopened draft goes on at its end, unless the author was quicker than this script.
  if (document.activeElement !== body) body.setSelectionRange(body.textLength, body.textLength);

  form.addEventListener("change", () => editor.updatePreview());
  for (const type of ["input", "answer"]) form.addEventListener(type, () => movePlaces(body));
  form.addEventListener("compositionstart", () => (composing = true));
  form.addEventListener("compositionend", () => (composing = false));
  body.addEventListener("paste", (event) => {
    const pasted = event.clipboardData.getData("text/plain").trim();
    const isAddress = (text) => /^https?:\/\/[^\s<>()]+$/.test(text);
    if (format() === "text" || !isAddress(pasted) || !/^[^\n/]+$/.test(selected())) return;
    if (inAddress(before()) || inLiteral(before())) return;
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

// Where a paragraph would go now: at the cursor, or below the line on which a selection ends.
export function placeForParagraph() {
  const { value, selectionEnd } = editor.textarea;
  return keepPlace(editor.textarea, selected() ? `${value}\n`.indexOf("\n", selectionEnd - 1) : selectionEnd);
}

// Adds a paragraph at a place, and moves the place past it. The author may be typing elsewhere by
// now, so the cursor, the focus and the scrolling stay as they are.
export async function insertParagraph(place, text) {
  // Taking the focus would cut a half-composed word short, and an open dialog does not give it up.
  while (composing || document.querySelector("dialog[open]")) {
    await new Promise((resolve) => setTimeout(resolve, BUSY_MILLISECONDS));
  }
  const [{ textarea }, { at }, focused, top] = [editor, place, document.activeElement, scrollY];
  const { value, selectionStart, selectionEnd } = textarea;
  const preceding = at ? value.slice(Math.max(0, at - 2), at).match(/\n*$/)[0].length : 2;
  const following = value.slice(at, at + 2).match(/^\n*/)[0].length;
  const paragraph = "\n".repeat(2 - preceding) + text + "\n".repeat(2 - following);
  textarea.setSelectionRange(at, at);
  insert(paragraph);
  const moved = (position) => (position < at ? position : Math.max(position, at + following) + paragraph.length);
  advance(place, moved(at));
  const end = selectionStart < at && selectionEnd === at ? at : moved(selectionEnd);
  textarea.setSelectionRange(moved(selectionStart), end);
  if (focused !== textarea && focused !== document.body) focused.focus({ preventScroll: true });
  if (selectionEnd !== at || focused !== textarea) scrollTo({ top, behavior: "instant" });
}

// Link the selected words, or with none selected, `title`.
export function link(address, title = "") {
  if (inAddress(before())) return insert(address);
  const words = selected();
  const written = {
    markdown: `[${words || title.replace(/[[\]\\<>*_`$&~]/g, "\\$&")}](${address})`,
    html: `<a href="${escaped(address)}">${words || escaped(title)}</a>`,
    text: `${words || title} (${new URL(address, location.href)})`,
  };
  const gap = !words && /[\w.,:;!?]/.test(before().slice(-1)) ? " " : "";
  insert(gap + written[format()]);
}

export function escaped(text) {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function before() {
  return editor.textarea.value.slice(0, editor.textarea.selectionStart);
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
