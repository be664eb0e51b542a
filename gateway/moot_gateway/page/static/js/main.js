// Shows the view that the address names: `#/`, `#/runs/ID`, `#/documents` or `#/services`.

import * as chat from "./chat.js";
import * as documents from "./documents.js";
import { byId } from "./dom.js";
import { markCurrent, setTitle } from "./frame.js";
import * as runs from "./history.js";
import { icon } from "./icons.js";
import * as services from "./services.js";
import { capital } from "./words.js";

const SHEETS = { documents, services };

function route() {
  const [, place, id] = location.hash.match(/^#\/(\w+)(?:\/([\w-]{1,64}))?$/) ?? [];
  const view = Object.hasOwn(SHEETS, place) ? place : "chat";
  for (const name of ["chat", ...Object.keys(SHEETS)]) byId(name).hidden = name !== view;
  document.body.dataset.view = view;
  markCurrent();
  if (view === "chat") return chat.open(id);
  setTitle(capital(view));
  SHEETS[view].refresh();
}

for (const element of document.querySelectorAll("[data-icon]")) element.prepend(icon(element.dataset.icon));
addEventListener("hashchange", route);
route();
runs.refresh();
