// Saving without leaving the page, and autosave. Work is always in one of three places: saved in
// the post, autosaved on the server, or held in this browser's outbox.

import { deliver, hold, release } from "../outbox.js";
import { request, Refusal } from "../request.js";
import { report } from "./messages.js";
import { addressOf, ask, paced } from "./typing.js";

const AUTOSAVE_MILLISECONDS = 1200;
const RETRY_MILLISECONDS = 5000;

export function watchSaving(form) {
  const editorId = () => form.elements.editor.value;
  const say = (state) => (document.getElementById("autosave").textContent = state);
  let [edits, sent] = [0, 0];
  let [saving, retry] = [false, undefined];

  // Requests take turns, so that a late autosave cannot bring back what a save has cleared.
  let queue = Promise.resolve();
  const inTurn = (task) => (queue = queue.then(task, task));

  const holdHere = () => hold(editorId(), addressOf(form, "autosave"), new FormData(form));

  // With its id in the address, reloading the page brings the work back.
  function remember() {
    const address = new URL(form.action);
    address.searchParams.set("work", editorId());
    if (location.href !== address.href) history.replaceState(null, "", address);
  }

  async function autosave() {
    if (sent === edits) return;
    const sending = edits;
    try {
      const { kept } = await (await ask(form, "autosave")).json();
      sent = sending;
      release(editorId());
      if (retry) report(null);
      retry = undefined;
      if (sent === edits) say(kept ? autosaved() : "");
    } catch (error) {
      say(holdHere() ? "Kept in this browser" : "Not autosaved");
      if (error.status) report(error);
      clearTimeout(retry);
      retry = setTimeout(autosaveSoon, RETRY_MILLISECONDS);
    }
  }
  const autosaveSoon = paced(form, AUTOSAVE_MILLISECONDS, () => inTurn(autosave));
  const autosaved = () => (form.querySelector("#publish, [value=publish-now]") ? "Autosaved" : "Autosaved, not live yet");

  function edited() {
    edits += 1;
    say("Editing…");
    remember();
    autosaveSoon();
  }

  async function save(button) {
    const [sending, oldId, fields] = [edits, editorId(), new FormData(form)];
    const typed = { title: form.elements.title.value, body: form.elements.body.value };
    fields.set("do", button);
    say("Saving…");
    try {
      if (form.dataset.uploading) throw new Refusal("A file is still uploading. Save when it is in.");
      const response = await request(form.action, fields, { pages: true });
      const answer = new DOMParser().parseFromString(await response.text(), "text/html");
      if (!answer.forms.editor) throw new Refusal(`Not saved: the server answered ${response.status}.`);
      const typedOn = edits !== sending;
      adopt(form, answer, typed, fields);
      report(null);
      release(oldId);
      sent = edits;
      history.replaceState(null, "", form.action);
      say(response.redirected ? "Saved" : "");
      if (!response.redirected) remember();
      if (typedOn) edited();
    } catch (error) {
      say(holdHere() ? "Kept in this browser" : "Not saved");
      report(error);
    }
  }

  form.addEventListener("input", (event) => event.target.name && edited());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (saving) return;
    saving = true;
    const button = event.submitter?.value ?? "save";
    await inTurn(() => save(button));
    saving = false;
  });
  // After the question in forms.js: work that is being discarded must not be held.
  addEventListener("submit", (event) => {
    if (event.defaultPrevented || event.submitter?.value !== editorId()) return;
    sent = edits;
    release(editorId());
  });

  document.addEventListener("visibilitychange", () => {
    if (sent === edits) return;
    holdHere();
    inTurn(autosave);
  });
  addEventListener("pagehide", () => sent !== edits && holdHere());
  addEventListener("beforeunload", (event) => {
    if (form.dataset.uploading || (sent !== edits && !holdHere())) event.preventDefault();
  });

  deliver().then((delivered) => delivered && !edits && location.reload());
}

// Bring the page in line with the server's answer, keeping whatever was typed while waiting for it.
function adopt(form, answer, typed, sentFields) {
  const meanwhile = [...form.querySelectorAll("[data-swap] [name]:not([type=hidden], button)")].filter(
    (field) => valueOf(field) !== (sentFields.getAll(field.name).at(-1) ?? ""),
  );
  const focused = document.activeElement;
  form.action = answer.forms.editor.getAttribute("action");
  document.title = answer.title;

  for (const [name, value] of Object.entries(typed)) {
    const [field, stored] = [form.elements[name], answer.forms.editor.elements[name].value];
    if (field.value !== value || stored === value) continue;
    field.value = stored;
  }
  for (const part of answer.querySelectorAll("[data-swap]")) {
    document.getElementById(part.id).replaceWith(part);
  }
  const twin = ({ name, id }) => (id ? document.getElementById(id) : form.querySelector(`[name="${name}"]:not([type=hidden], button)`));
  for (const field of meanwhile) twin(field)?.replaceWith(field);
  if (!focused.isConnected || meanwhile.includes(focused)) twin(focused)?.focus();
  form.dispatchEvent(new Event("change"));
}

function valueOf(field) {
  return field.type === "checkbox" && !field.checked ? "" : field.value;
}
