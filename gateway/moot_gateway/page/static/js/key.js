// The API key: where it is kept, and the prompt for it.

import { byId, say } from "./dom.js";
import { device, tab } from "./storage.js";

const dialog = byId("key");
const form = dialog.querySelector("form");
let key = tab.get("key") ?? device.get("key");
let prompt = null;

const bearer = (secret) => (secret ? { Authorization: `Bearer ${secret}` } : {});

export const authorization = () => bearer(key);

/** Resolves once the gateway has accepted a key. Requests that are refused together share one prompt. */
export function askForKey() {
  prompt ??= Promise.withResolvers();
  if (!dialog.open) dialog.showModal();
  return prompt.promise;
}

async function fault(secret) {
  if (!/^[ -~]+$/.test(secret)) return "A key holds only ASCII letters, digits and punctuation.";
  const response = await fetch("v1/models", { headers: bearer(secret) }).catch(() => null);
  if (!response) return "Moot cannot be reached.";
  return response.status === 401 ? "That key was not accepted." : null;
}

function keep(secret, onDevice) {
  key = secret;
  tab.set("key", onDevice ? null : secret);
  device.set("key", onDevice ? secret : null);
  byId("forget-key").hidden = !secret;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const secret = form.elements.key.value.trim();
  const problem = await fault(secret);
  say(form.querySelector("[role=alert]"), problem);
  if (problem) return form.elements.key.select();
  keep(secret, form.elements.remember.checked);
  prompt?.resolve();
  prompt = null;
  form.reset();
  dialog.close();
});

dialog.addEventListener("close", () => prompt && dialog.showModal());

byId("forget-key").hidden = !key;
byId("forget-key").addEventListener("click", () => {
  keep(null);
  tab.set("question", null);
  location.hash = "#/";
  location.reload();
});
