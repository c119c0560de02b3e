// Sending one file to the media library.

import { request } from "./request.js";

export async function upload(address, file) {
  const body = new FormData();
  body.set("file", file);
  return (await request(address, body)).json();
}
