// Requests to the gateway. Addresses are relative, so that a proxy may serve Moot under a path.

import { askForKey, authorization } from "./key.js";

const UNREACHABLE = "Moot cannot be reached. Check that the server is running.";
const LONGEST_SILENCE = 20_000; // The gateway sends a comment every two seconds.
let skew = 0;

class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Seconds since the epoch by the gateway's clock, which a run's times are on. */
export const now = () => (Date.now() + skew) / 1000;

/** Sends again once there is a key. `attempt` is given the headers that carry it. */
async function answered(attempt) {
  for (;;) {
    const response = await attempt(authorization()).catch(() => {
      throw new Refusal(0, UNREACHABLE);
    });
    if (response.ok) return response;
    if (response.status !== 401) {
      const body = await response.json().catch(() => null);
      throw new Refusal(response.status, body?.error?.message ?? `The server replied ${response.status}.`);
    }
    await askForKey();
  }
}

export async function call(method, path, body, more = {}) {
  const headers = { ...(body && { "Content-Type": "application/json" }), ...more };
  const response = await answered((key) =>
    fetch(`v1/${path}`, { method, headers: { ...headers, ...key }, body: JSON.stringify(body) }),
  );
  const ahead = Date.parse(response.headers.get("Date")) - Date.now();
  skew = Math.abs(ahead) > 3000 ? ahead : 0; // The header is only good to a second or two.
  return response.status === 204 ? null : response.json();
}

/** Through XMLHttpRequest, since fetch cannot tell how much it has sent. */
export async function upload(path, form, onShare) {
  const attempt = (key) =>
    new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      request.open("POST", `v1/${path}`);
      for (const header of Object.entries(key)) request.setRequestHeader(...header);
      request.upload.onprogress = ({ loaded, total }) => onShare(loaded / total);
      request.onload = () => resolve(new Response(request.responseText, { status: request.status }));
      request.onerror = reject;
      request.send(form);
    });
  return (await answered(attempt)).json();
}

/** Server-sent events as `{event, data}`. EventSource cannot send the key. */
export async function* events(path, signal) {
  const response = await answered((key) => fetch(`v1/${path}`, { headers: key, signal }));
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (;;) {
    const watchdog = setTimeout(() => reader.cancel(), LONGEST_SILENCE);
    const { value, done } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) return;
    const blocks = (unread + value).split("\n\n");
    unread = blocks.pop();
    for (const block of blocks) {
      const data = block.match(/^data: (.*)/m);
      if (data) yield { event: block.match(/^event: (.*)/m)?.[1], data: JSON.parse(data[1]) };
    }
  }
}
