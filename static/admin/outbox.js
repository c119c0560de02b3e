// Work that the server has not received yet waits in this browser, and is sent on the next visit.

import { request } from "./request.js";

const PREFIX = "kindred-outbox:";

// Whether it could be held: storage may be full or switched off.
export function hold(editor, address, fields) {
  try {
    localStorage.setItem(PREFIX + editor, JSON.stringify({ address, fields: [...fields] }));
    return true;
  } catch {
    return false;
  }
}

export function release(editor) {
  localStorage?.removeItem(PREFIX + editor);
}

// Whether anything was delivered.
export async function deliver() {
  let delivered = false;
  for (const [key, held] of Object.entries(localStorage ?? {})) {
    if (!key.startsWith(PREFIX)) continue;
    const { address, fields } = JSON.parse(held);
    try {
      await request(address, new URLSearchParams(fields));
    } catch {
      continue;
    }
    if (localStorage.getItem(key) === held) localStorage.removeItem(key);
    delivered = true;
  }
  return delivered;
}
