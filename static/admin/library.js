// The library's uploader sends files one by one, so that a whole album fits and progress shows.

import { request } from "./request.js";
import { upload } from "./upload.js";

const form = document.getElementById("uploader");
const state = document.getElementById("upload-state");
const refusals = document.getElementById("refusals");
const resting = state.textContent;

async function add(files) {
  refusals.replaceChildren();
  for (const [index, file] of files.entries()) {
    state.textContent = `Uploading ${index + 1} of ${files.length}…`;
    await upload(form.dataset, file).catch(({ message }) => {
      refusals.append(Object.assign(document.createElement("p"), { className: "notice bad", textContent: message }));
    });
  }
  state.textContent = resting;
  form.reset();
  const page = new DOMParser().parseFromString(await (await request(form.action)).text(), "text/html");
  document.getElementById("shelf").replaceWith(page.getElementById("shelf"));
}

form.addEventListener("change", () => add([...form.elements.file.files]));
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("over", type === "dragover");
    if (type === "drop") add([...event.dataTransfer.files]);
  });
}
