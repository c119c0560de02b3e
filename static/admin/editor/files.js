// Images and other files, pasted, dropped or chosen.

import { upload } from "../picker.js";
import { report } from "./messages.js";
import { escaped, insertParagraph, replace } from "./text.js";

let uploads = 0;

export function acceptFiles(form) {
  form.elements.body.addEventListener("paste", (event) => {
    const { files, types } = event.clipboardData;
    // A word processor puts a picture of the copied text beside the text itself.
    if (!files.length || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    addFiles(form, files);
  });
  form.addEventListener("dragover", (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
  form.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    addFiles(form, event.dataTransfer.files);
  });
}

export async function addFiles(form, files) {
  report(null);
  const waiting = [...files].map((file) => [file, `[Uploading ${++uploads}…]`]);
  insertParagraph(waiting.map(([, marker]) => marker).join("\n\n"));
  form.dataset.uploading = Number(form.dataset.uploading ?? 0) + 1;
  for (const [file, marker] of waiting) {
    try {
      replace(marker, written(form, await upload(file)));
    } catch (error) {
      replace(marker, "");
      report(error);
    }
  }
  if (!--form.dataset.uploading) delete form.dataset.uploading;
}

export function addItem(form, item) {
  insertParagraph(written(form, item));
}

function written(form, { kind, url, absolute, name, alt, markdown }) {
  const format = form.elements.format.value;
  if (format === "text") return absolute;
  if (format === "html" && kind === "image") return `<p><img src="${url}" alt="${escaped(alt)}"></p>`;
  if (format === "html" && kind === "document") return `<p><a href="${url}">${escaped(name)}</a></p>`;
  return markdown;
}
