// Images and other files, pasted, dropped or chosen. Nothing stands in the text for a file until it
// has arrived, so there is nothing half done to autosave or publish.

import { upload } from "../picker.js";
import { LOGGED_OUT, mindingLogin, report } from "./messages.js";
import { escaped, insertParagraph, placeForParagraph } from "./text.js";

const RETRY_MILLISECONDS = 3000;
// Refusals that are not about the file: no answer, no login, or a proxy whose server is away.
const PASSING = [0, LOGGED_OUT, 502, 504];
const uploads = document.getElementById("uploads");

export const isUploading = () => uploads.childElementCount > 0;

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

export async function addFiles(form, [...files]) {
  const [place, refusals, cancelling] = [placeForParagraph(), [], new AbortController()];
  const row = document.getElementById("upload").content.firstElementChild.cloneNode(true);
  row.querySelector("button").addEventListener("click", () => cancelling.abort());
  uploads.append(row);
  report("upload");
  for (const [index, file] of files.entries()) {
    const name = files.length > 1 ? `${file.name} (${index + 1} of ${files.length})` : file.name;
    const say = (state) => (row.firstElementChild.textContent = `${name}: ${state}`);
    try {
      await insertParagraph(place, written(form, await send(file, say, cancelling.signal)));
    } catch (error) {
      if (cancelling.signal.aborted) break;
      refusals.push(error.message);
      report("upload", refusals.join(" "));
    }
  }
  place.forget();
  row.remove();
}

// Tries until the server takes or refuses the file.
async function send(file, say, signal) {
  const onProgress = (part) => say(`uploading, ${Math.floor(part * 100)}%`);
  say("uploading");
  while (true) {
    signal.throwIfAborted();
    try {
      return await mindingLogin(upload(file, { signal, onProgress }));
    } catch (error) {
      if (!PASSING.includes(error.status)) throw error;
      say(`waiting for ${error.status === LOGGED_OUT ? "you to log in" : "the server"}. Keep this tab open.`);
    }
    await new Promise((resolve) => {
      setTimeout(resolve, RETRY_MILLISECONDS);
      signal.onabort = resolve;
    });
  }
}

export async function addItem(form, item) {
  const place = placeForParagraph();
  await insertParagraph(place, written(form, item));
  place.forget();
}

function written(form, { kind, url, absolute, name, alt, markdown }) {
  const format = form.elements.format.value;
  if (format === "text") return absolute;
  if (format === "html" && kind === "image") return `<p><img src="${url}" alt="${escaped(alt)}"></p>`;
  if (format === "html" && kind === "document") return `<p><a href="${url}">${escaped(name)}</a></p>`;
  return markdown;
}
