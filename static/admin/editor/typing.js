// Sending the form while the author types.

import { request } from "../request.js";
import { mindingLogin } from "./messages.js";

// A long text is sent less often: one more millisecond's wait for this many characters.
const CHARACTERS_A_MILLISECOND = 200;

export function addressOf(form, service) {
  return `${new URL(form.action).pathname}/${service}`;
}

export function ask(form, service) {
  return mindingLogin(request(addressOf(form, service), new FormData(form)));
}

// A function that has `task` run soon: once for many calls, and never twice at the same time.
export function paced(form, milliseconds, task) {
  let [busy, wanted] = [false, false];
  return async ({ now = false } = {}) => {
    wanted = true;
    if (busy) return;
    busy = true;
    for (; wanted; now = false) {
      const wait = milliseconds + form.elements.body.textLength / CHARACTERS_A_MILLISECOND;
      if (!now) await new Promise((resolve) => setTimeout(resolve, wait));
      wanted = false;
      await task().catch(reportError);
    }
    busy = false;
  };
}
