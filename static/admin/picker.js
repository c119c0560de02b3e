// Choosing from the media library, and the fields that hold one image.

import { request } from "./request.js";
import { upload as uploadTo } from "./upload.js";

const dialog = document.getElementById("picker");
const [search, chooser] = dialog.querySelectorAll("input");
const tiles = dialog.querySelector(".tiles");
let kind = "";
let chosen = {};

export const upload = (file, options) => uploadTo(dialog.dataset, file, options);

// Resolves to an `item` of the library, or to `files` from this device, or to neither.
export function choose(only = "") {
  [kind, chosen, search.value, chooser.value] = [only, {}, "", ""];
  chooser.multiple = !only;
  chooser.accept = chooser.dataset.accept.split(",").filter((type) => type.startsWith(only)).join();
  dialog.showModal();
  list();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(chosen), { once: true }));
}

async function list(page = 1) {
  const q = search.value;
  try {
    const response = await request(`${dialog.dataset.address}/choices?${new URLSearchParams({ q, kind, page })}`);
    const html = await response.text();
    if (q !== search.value) return;
    if (page === 1) tiles.replaceChildren();
    tiles.insertAdjacentHTML("beforeend", html);
  } catch (error) {
    tiles.replaceChildren(Object.assign(document.createElement("p"), { className: "empty", textContent: error.message }));
  }
}

function finish(choice) {
  chosen = choice;
  dialog.close();
}

search.addEventListener("input", () => list());
chooser.addEventListener("change", () => finish({ files: [...chooser.files] }));
dialog.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const data = button?.dataset ?? {};
  if ("upload" in data) chooser.click();
  if ("close" in data) finish({});
  if (data.item) finish({ item: JSON.parse(data.item) });
  if (data.page) {
    button.remove();
    list(Number(data.page));
  }
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest(".picture-field button");
  if (!button) return;
  const { id } = button.previousElementSibling;
  const { item, files } = await choose("image");
  if (!item && !files?.length) return;
  button.disabled = true;
  try {
    const { url } = item ?? (await upload(files[0]));
    const field = document.getElementById(id); // a save meanwhile replaces it
    field.value = url;
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  } catch (error) {
    alert(error.message);
  }
  button.disabled = false;
});

document.addEventListener("change", (event) => {
  const holder = event.target.closest(".picture-field");
  if (!holder) return;
  const [image, address] = [holder.querySelector("img"), event.target.value.trim()];
  image.hidden = !address;
  if (address) image.src = address.replace(/^\//, holder.dataset.prefix);
});
