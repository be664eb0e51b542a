// Brief messages, and the question before something is destroyed.

import { byId } from "./dom.js";

let fading;

export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (byId("toast").textContent = ""), 2000 + 50 * text.length);
}

/** For an event handler whose failure has no better place to be shown. */
export function reporting(action) {
  return (...given) => action(...given).catch((error) => toast(error.message));
}

export function confirmed(verb, noun, detail) {
  const dialog = byId("confirm");
  dialog.querySelector("h2").textContent = `${verb} this ${noun}?`;
  dialog.querySelector("p").textContent = detail;
  dialog.querySelector(".danger").textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
