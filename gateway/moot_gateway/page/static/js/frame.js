// What surrounds a view: the title, and the menu and pipeline, which are drawers on a narrow screen.

import { byId } from "./dom.js";

const main = document.querySelector("main");
const roomForPipeline = matchMedia("(min-width: 1180px)"); // As in layout.css.
let drawer = null;

export function setTitle(text) {
  const line = text?.slice(0, 200) ?? "";
  if (byId("title").textContent === line) return;
  byId("title").textContent = line;
  document.title = line ? `${line} · Moot` : "Moot";
}

export function markCurrent() {
  for (const link of byId("menu").querySelectorAll("a:not(.brand)")) {
    link.ariaCurrent = link.hash === (location.hash || "#/") ? "page" : null;
  }
}

function setDrawer(name) {
  const before = drawer;
  drawer = name;
  document.body.dataset.drawer = name ?? "";
  byId("scrim").hidden = !name;
  main.inert = Boolean(name);
  for (const each of ["menu", "pipeline"]) byId(each).inert = Boolean(name) && each !== name;
  if (name) byId(name).focus();
  else if (before) byId(`show-${before}`).focus();
}

export function revealPipeline() {
  document.body.classList.remove("without-pipeline");
  if (roomForPipeline.matches) byId("pipeline").focus();
  else setDrawer("pipeline");
}

byId("skip").addEventListener("click", () => main.focus());
byId("show-menu").addEventListener("click", () => setDrawer("menu"));
byId("show-pipeline").addEventListener("click", revealPipeline);
byId("hide-pipeline").addEventListener("click", () => {
  document.body.classList.toggle("without-pipeline", roomForPipeline.matches);
  setDrawer(null);
  byId("show-pipeline").focus();
});
byId("scrim").addEventListener("click", () => setDrawer(null));
byId("menu").addEventListener("click", ({ target }) => target.closest("a") && setDrawer(null));
addEventListener("hashchange", () => setDrawer(null));
addEventListener("keydown", ({ key, target }) => key === "Escape" && !target.closest("dialog") && setDrawer(null));
roomForPipeline.addEventListener("change", () => setDrawer(null));
