// The box that questions are typed into, with the mode and the Ask and Stop buttons.

import { byId, say } from "./dom.js";
import { tab } from "./storage.js";

const form = byId("composer");
const box = byId("question");
let busy = false;

export const mode = () => form.elements.mode.value;

export const setMode = (name) => (form.elements.mode.value = name);

export const refuse = (reason) => say(byId("refusal"), reason);

/** On a phone, focus would raise the keyboard over the page. */
export const focus = () => matchMedia("(pointer: fine)").matches && box.focus();

export function setState({ running, waiting, following }) {
  if (!running && document.activeElement === byId("stop")) focus();
  busy = running || waiting;
  byId("stop").hidden = !running;
  byId("ask").hidden = running;
  byId("ask").disabled = busy || !box.value.trim();
  box.placeholder = following ? "Ask a follow-up" : "Ask anything";
}

function edited() {
  box.style.height = "auto";
  if (box.value) box.style.height = `${box.scrollHeight}px`;
  byId("ask").disabled = busy || !box.value.trim();
  tab.set("question", box.value);
}

/** `ask(text)` resolves to whether the question was taken. Until it is, the text stays in the box. */
export function listen({ ask, stop }) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = box.value;
    if (busy || !text.trim() || !(await ask(text.trim().toWellFormed()))) return;
    if (box.value.startsWith(text)) box.value = box.value.slice(text.length);
    edited();
  });
  byId("stop").addEventListener("click", stop);
  form.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Escape" && !isComposing && !byId("stop").hidden) stop();
  });
}

box.addEventListener("input", edited);
box.addEventListener("keydown", (event) => {
  // Safari ends a composition before it reports the Enter that did so, with this code.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  form.requestSubmit();
});

addEventListener("keydown", (event) => {
  const taken = event.target.closest("textarea, dialog, input:not([type=radio])") || event.ctrlKey || event.metaKey;
  if (event.key !== "/" || taken || byId("chat").hidden) return;
  event.preventDefault();
  box.focus();
});

for (const example of byId("examples").children) {
  example.addEventListener("click", () => {
    box.value = example.querySelector("span").textContent;
    setMode(example.dataset.mode);
    focus();
    form.requestSubmit();
  });
}

box.value = tab.get("question") ?? "";
edited();
