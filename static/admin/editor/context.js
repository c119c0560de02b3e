// What kind of Markdown the cursor stands in, given the text before it.

const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}(?!.*`)|~{3,}|\$\$(?!.*\$\$))(.*)$/;
const ITEM = /^\s*([-*+]|\d+[.)])\s/;
const INDENTED = /^( {4}|\t)/;

// In a fenced or indented code block, or in display maths.
export function inCodeBlock(before) {
  const lines = before.split("\n");
  let open;
  for (const line of lines.slice(0, -1)) {
    const [, fence, rest] = FENCE.exec(line) ?? [];
    if (!open) open = fence;
    else if (open === "$$" ? line.trimEnd().endsWith(open) : fence?.startsWith(open) && !rest.trim()) open = undefined;
  }
  if (open) return true;
  // Indented lines are code, unless they belong to a list.
  const above = lines.findLast((line) => line.trim() && !INDENTED.test(line)) ?? "";
  return INDENTED.test(lines.at(-1)) && !ITEM.test(above) && !/^\s/.test(above);
}

// Between the round brackets of a link or an image, or in the quotes of an HTML one.
export function inAddress(before) {
  return /\]\([^)]*$|\b(href|src)="[^"]*$/.test(lastLine(before));
}

// Where a link cannot begin: in code, or in the words of another link.
export function inLiteral(before) {
  const line = lastLine(before);
  return inCodeBlock(before) || line.split("`").length % 2 === 0 || /\[[^\]]*$/.test(line);
}

function lastLine(text) {
  return text.slice(text.lastIndexOf("\n") + 1);
}
