// Asking the server. Every failure becomes a Refusal whose message can be shown as it is.

export class Refusal extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

// A POST if there is a body. `pages` lets through an HTML answer of any status.
export async function request(address, body, { pages = false } = {}) {
  const options = { method: body ? "POST" : "GET", body, headers: { accept: "application/json" } };
  const response = await fetch(address, options).catch(() => {
    throw new Refusal("The server cannot be reached.");
  });
  const type = response.headers.get("content-type") ?? "";
  if (type.includes("problem+json")) throw new Refusal((await response.json()).detail, response.status);
  if (response.ok || pages) return response;
  throw new Refusal(`The server answered ${response.status} ${response.statusText}.`, response.status);
}
