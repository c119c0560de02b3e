// The text area. OverType colours Markdown by drawing a copy of the text behind it.

// OverType draws the whole copy again at each key, which starts to lag at about this length.
const LONGEST_COLOURED = 20_000;
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

let editor;
let format;

export function enhance(form) {
  const { body } = form.elements;
  format = () => form.elements.format.value;

  const draw = OverType.prototype.updatePreview;
  let drawn;
  Object.assign(OverType.prototype, {
    updatePreview() {
      const text = body.value;
      const plain = format() !== "markdown" || text.length > LONGEST_COLOURED || RIGHT_TO_LEFT.test(text);
      this.container.dataset.mode = plain ? "plain" : "normal";
      if (plain || text === drawn) return;
      draw.call(this);
      drawn = text;
    },
    // It would renumber every list in the post, and clear the undo history.
    scheduleNumberedListUpdate() {},
  });
  [editor] = new OverType("#text", { spellcheck: true });
  body.setAttribute("autocapitalize", "sentences");
  editor.linkTooltip.checkCursorPosition = () => {};

  form.addEventListener("change", () => editor.updatePreview());
  // Keys reach OverType at the document. Enter also ends a word in Chinese and Japanese input.
  body.addEventListener("keydown", (event) => {
    const saves = (event.ctrlKey || event.metaKey) && !"bik".includes(event.key);
    if (event.isComposing || (format() !== "markdown" && !saves)) event.stopPropagation();
  });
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
export function insert(text) {
  editor.textarea.focus({ preventScroll: true });
  editor.insertAtCursor(text);
}

export function insertParagraph(text) {
  const { value, selectionStart, selectionEnd } = editor.textarea;
  const breaks = value.slice(Math.max(0, selectionStart - 2), selectionStart).match(/\n*$/)[0].length;
  const before = selectionStart ? "\n".repeat(2 - breaks) : "";
  insert(before + text + (value.startsWith("\n\n", selectionEnd) ? "" : "\n\n"));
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
  insert(written[format()]);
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
