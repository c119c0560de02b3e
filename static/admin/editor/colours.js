// OverType colours Markdown by drawing a copy of the text behind the text area. Where that copy
// would be slow or out of line, the text area shows its own text instead.

import { inCodeBlock } from "./context.js";

// The whole copy is drawn again at each key, which starts to lag at about this length.
const LONGEST = 20_000;
// A Chinese, Japanese or Korean character takes about as long to lay out as this many Latin letters.
const WIDE_COST = 6;
const WIDE = /[\u2e80-\ud7ff\uff00-\uffef]/g;
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

// Returns the OverType instance for the text area in `holder`.
export function colour(holder, isMarkdown) {
  const draw = OverType.prototype.updatePreview;
  let drawn;
  OverType.prototype.updatePreview = function () {
    const [text, view] = [this.textarea.value, this.container.dataset];
    const suits = isMarkdown() && isShort(text) && !RIGHT_TO_LEFT.test(text);
    if (suits && text === drawn) return;
    drawn = suits ? text : undefined;
    view.mode = suits ? "normal" : "plain";
    if (!suits) return;
    draw.call(this);
    if (!isTrueCopy(this.preview, this.textarea)) view.mode = "plain";
  };
  // It would renumber every list in the post, and clear the undo history.
  OverType.prototype.scheduleNumberedListUpdate = () => {};
  // It would take a line of code for an item, and add a bullet even before an item's own.
  const continueList = OverType.prototype.handleSmartListContinuation;
  OverType.prototype.handleSmartListContinuation = function () {
    const { value, selectionStart } = this.textarea;
    const { markerEndPos } = OverType.MarkdownParser.getListContext(value, selectionStart);
    return selectionStart >= markerEndPos && !inCodeBlock(value.slice(0, selectionStart)) && continueList.call(this);
  };
  // Enter on an empty item ends a list. Without a blank line, what follows would join the last item.
  OverType.prototype.deleteListMarker = function ({ lineStart, markerEndPos }) {
    this.textarea.setSelectionRange(lineStart, markerEndPos);
    this.insertAtCursor("\n");
  };
  // It indents with no-break spaces, after which a line cannot wrap as it does in the text area.
  const parse = OverType.MarkdownParser.parse.bind(OverType.MarkdownParser);
  OverType.MarkdownParser.parse = (...given) => parse(...given).replaceAll("&nbsp;", " ");

  const [editor] = new OverType(holder, { spellcheck: true });
  editor.linkTooltip.checkCursorPosition = () => {};
  editor.textarea.setAttribute("autocapitalize", "sentences");
  editor.textarea.removeAttribute("autocorrect");
  // Keys reach OverType at the document. Enter also ends a word in Chinese and Japanese input.
  editor.textarea.addEventListener("keydown", (event) => {
    if (event.isComposing || !isMarkdown()) event.stopPropagation();
  });
  return editor;
}

function isShort(text) {
  return text.length <= LONGEST && text.length + (text.match(WIDE)?.length ?? 0) * (WIDE_COST - 1) <= LONGEST;
}

// Odd Markdown can make the copy differ, and the cursor would then stand on the wrong letter.
function isTrueCopy(copy, field) {
  const letters = (text) => text.replace(/\s+/g, "");
  const sameHeight = Math.abs(copy.scrollHeight - field.scrollHeight) < 3;
  return sameHeight && letters(copy.textContent) === letters(field.value);
}
