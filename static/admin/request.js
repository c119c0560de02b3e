// Asking the server. Every failure becomes a Refusal whose message can be shown as it is.

// How long a request may go without any progress.
const PATIENCE_MILLISECONDS = 20_000;
// The server works for longer on a large form, so it gets one more millisecond for this many bytes.
const BYTES_A_MILLISECOND = 50;
const MOST_PATIENCE_MILLISECONDS = 180_000;

export class Refusal extends Error {
  // Without a status there was no answer, and the server may or may not have acted.
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

// A POST if there is a body. `pages` lets through an HTML answer of any status.
export async function request(address, body, { pages = false, ...options } = {}) {
  const { status, responseText, type } = await exchange(address, body, options);
  if (type.includes("problem+json")) throw new Refusal(JSON.parse(responseText).detail, status);
  if (status < 400 || pages) return new Response(responseText, { status });
  throw new Refusal(`The server answered ${status}.`, status);
}

// Not fetch, which cannot tell a slow upload from one that has stopped.
function exchange(address, body, { signal, onProgress }) {
  const sending = new XMLHttpRequest();
  let [timer, patience] = [undefined, PATIENCE_MILLISECONDS];
  return new Promise((resolve, reject) => {
    const giveUp = (error) => {
      reject(error);
      sending.abort();
    };
    const wait = () => {
      clearTimeout(timer);
      timer = setTimeout(giveUp, patience, new Refusal("The server did not answer in time."));
    };
    sending.upload.onprogress = ({ loaded, total }) => {
      patience = Math.min(PATIENCE_MILLISECONDS + total / BYTES_A_MILLISECOND, MOST_PATIENCE_MILLISECONDS);
      onProgress?.(loaded / total);
      wait();
    };
    sending.onprogress = wait;
    sending.onerror = sending.onabort = () => reject(new Refusal("The server cannot be reached."));
    sending.onload = () => {
      const { status, responseText } = sending;
      resolve({ status, responseText, type: sending.getResponseHeader("content-type") ?? "" });
    };
    signal?.addEventListener("abort", () => giveUp(signal.reason));
    sending.open(body ? "POST" : "GET", address);
    sending.setRequestHeader("accept", "application/json");
    sending.send(body);
    wait();
  }).finally(() => clearTimeout(timer));
}
