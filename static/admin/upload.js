// Sending one file to the media library.

import { Refusal, request } from "./request.js";

// A browser that is refused in mid-upload reports only a broken connection, so the size is checked here.
export async function upload({ address, maxBytes, limits }, file, options) {
  if (file.size > maxBytes) throw new Refusal(`${file.name} is too large. ${limits}`, 413);
  const body = new FormData();
  body.set("file", file);
  return (await request(address, body, options)).json();
}
