// Saving without leaving the page, and autosave. Work is always in one of three places: saved in
// the post, autosaved on the server, or held in this browser's outbox.
//
// Each edit and each save takes a turn, which its request carries. The server ignores a request
// that a later one has overtaken, so a save need not wait for an autosave, and can be sent again.

import { deliver, hold, release } from "../outbox.js";
import { request, Refusal } from "../request.js";
import { adopt } from "./answer.js";
import { isUploading } from "./files.js";
import { LOGGED_OUT, mindingLogin, report } from "./messages.js";
import { addressOf, paced } from "./typing.js";

const AUTOSAVE_MILLISECONDS = 1200;
const RETRY_MILLISECONDS = 5000;
const AUTOSAVED = { published: "Autosaved, not live yet", scheduled: "Autosaved, not updated yet" };

export function watchSaving(form) {
  const editorId = () => form.elements.editor.value;
  const say = (state) => (document.getElementById("autosave").textContent = state);
  // The turns last taken, of the last edit, and of the last edit that the server has.
  let [turn, edit, sent] = [0, 0, 0];
  let [saving, queued, retry] = [];

  function fieldsAt(number, button) {
    const fields = new FormData(form, button);
    fields.set("turn", number);
    return fields;
  }
  const holdHere = () => hold(editorId(), addressOf(form, "autosave"), fieldsAt(edit));

  // With its id in the address, reloading the page brings the work back.
  function remember() {
    const address = new URL(form.action);
    address.searchParams.set("work", editorId());
    if (location.href !== address.href) history.replaceState(null, "", address);
  }

  async function autosave() {
    if (sent === edit || saving) return;
    const sending = edit;
    try {
      const { kept } = await (await mindingLogin(request(addressOf(form, "autosave"), fieldsAt(sending)))).json();
      sent = Math.max(sent, sending);
      report("autosave");
      if (sending !== edit || sent !== edit || saving) return;
      release(editorId());
      say(kept ? (AUTOSAVED[form.elements.status.value] ?? "Autosaved") : "");
    } catch (error) {
      if (sent >= sending || saving) return;
      say(holdHere() ? "Kept in this browser" : "Not autosaved");
      if (error.status && error.status !== LOGGED_OUT) report("autosave", `Not autosaved. ${error.message}`);
      clearTimeout(retry);
      retry = setTimeout(autosaveSoon, RETRY_MILLISECONDS);
    }
  }
  const autosaveSoon = paced(form, AUTOSAVE_MILLISECONDS, autosave);

  function edited() {
    edit = ++turn;
    if (!saving) say("Editing…");
    remember();
    autosaveSoon();
  }

  // Resolves to whether nothing is left unsaved.
  async function save(button) {
    const [sending, oldId, fields] = [++turn, editorId(), fieldsAt(turn, button)];
    say("Saving…");
    try {
      const response = await mindingLogin(request(button.getAttribute("formaction") ?? form.action, fields, { pages: true }));
      const answer = new DOMParser().parseFromString(await response.text(), "text/html");
      if (!answer.forms.editor) throw new Refusal(`The server answered ${response.status}.`);
      const whole = !answer.querySelector("#state[data-unsaved]");
      adopt(form, answer, fields);
      for (const kind of ["save", "autosave"]) report(kind);
      release(oldId);
      history.replaceState(null, "", form.action);
      say(whole && button.name === "do" ? "Saved" : "");
      if (!whole) remember();
      if (edit > sending) edited();
      else sent = edit = sending;
      return whole;
    } catch (error) {
      say(sent === edit ? "" : holdHere() ? "Kept in this browser" : "Not saved");
      report("save", failure(button, error));
      return false;
    }
  }

  async function press(button) {
    if (saving) {
      const isNew = button.value !== saving.value || edit === turn; // or else it is a double press
      if (isNew) queued = button.value;
      return;
    }
    if (isUploading() && reachesReaders(form, button)) {
      return report("save", `${named(button)} did nothing, because a file was still on its way. Press it again once that is in.`);
    }
    [saving, queued, form.ariaBusy] = [button, undefined, true];
    const whole = await save(button);
    [saving, form.ariaBusy] = [undefined, null];
    autosaveSoon();
    // Pressed meanwhile. After a refusal it is dropped, or it would answer a question unread.
    if (whole && queued) form.querySelector(`button[name=do][value="${queued}"]`)?.click();
  }

  form.addEventListener("input", (event) => event.target.name && edited());
  // On a slow connection, typing may have begun before this script came.
  if ([form.elements.title, form.elements.body].some((field) => field.value !== field.defaultValue)) edited();
  // At the window, so after the question in forms.js.
  addEventListener("submit", (event) => {
    if (event.target !== form || event.defaultPrevented) return;
    event.preventDefault();
    press(event.submitter);
  });

  document.addEventListener("visibilitychange", () => {
    if (sent === edit) return;
    holdHere();
    autosaveSoon({ now: true });
  });
  addEventListener("pagehide", () => sent !== edit && holdHere());
  addEventListener("beforeunload", (event) => {
    if (isUploading() || (sent !== edit && !holdHere())) event.preventDefault();
  });

  deliver().then((delivered) => delivered && !turn && !isUploading() && location.reload());
}

function reachesReaders(form, { value }) {
  return value.startsWith("publish") || (value === "save" && form.elements.status.value in AUTOSAVED);
}

function named(button) {
  return `“${button.textContent.trim()}”`;
}

function failure(button, { status, message }) {
  const name = named(button);
  if (status === LOGGED_OUT) return `${name} did nothing, because you were logged out. Press it again.`;
  if (status) return `${name} did nothing. ${message}`;
  return `${message} ${name} may not have gone through. Press it again: nothing is done twice.`;
}
