// Takes files that are chosen or dropped, and sends them.

import { upload } from "./api.js";
import { toast } from "./dialogs.js";
import { byId } from "./dom.js";
import { notice } from "./widgets.js";
import { count } from "./words.js";

const FILES_A_REQUEST = 32;
const BYTES_A_REQUEST = 4 * 2 ** 20;
const MOST_REJECTIONS_SHOWN = 20;
const input = byId("files");
const endings = input.accept.split(",");
let queue = Promise.resolve();

const readable = ({ name }) => endings.some((ending) => name.toLowerCase().endsWith(ending));

/** `changed` is called whenever the gateway has taken some. */
export function acceptFiles(changed) {
  const add = (found) => {
    queue = queue.then(async () => send(await found, changed)).catch((error) => reject("Upload", error.message));
  };
  byId("choose").addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    add([...input.files].map((file) => ({ name: file.name, file })));
    input.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type !== "drop") return;
      location.hash = "#/documents";
      add(dropped(event.dataTransfer));
    });
  }
}

/** The browser empties `items` once the event is over, so they are all taken before the first wait. */
async function dropped({ items }) {
  const taken = [...items].filter(({ kind }) => kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? within(entry) : { name: item.getAsFile().name, file: item.getAsFile() };
  });
  return (await Promise.all(taken)).flat();
}

/** Named from the folder on, as `moot ingest` names them, and likewise without hidden files. */
async function within(folder) {
  const reader = folder.createReader();
  const found = [];
  for (let entries; (entries = await new Promise((...done) => reader.readEntries(...done))).length; ) {
    for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
      if (entry.isDirectory) found.push(...(await within(entry)));
      else found.push({ name: entry.fullPath.slice(1), file: await new Promise((...done) => entry.file(...done)) });
    }
  }
  return found;
}

function batches(files) {
  const all = [];
  for (const each of files) {
    const last = all.at(-1);
    const size = last?.reduce((sum, { file }) => sum + file.size, each.file.size);
    const fits = last?.length < FILES_A_REQUEST && size <= BYTES_A_REQUEST;
    if (fits && !last.some(({ name }) => name === each.name)) last.push(each);
    else all.push([each]);
  }
  return all;
}

function reject(name, reason) {
  const list = byId("rejected");
  if (list.children.length < MOST_REJECTIONS_SHOWN) list.append(notice("bad", `${name}: ${reason}`));
}

const named = ([first, ...others]) => first.name + (others.length ? ` and ${count(others.length, "other file")}` : "");

async function send(found, changed) {
  byId("rejected").replaceChildren();
  const [files, skipped] = [found.filter(readable), found.filter((each) => !readable(each))];
  if (skipped.length) reject(named(skipped), `Moot reads only files ending in ${endings.join(", ")}`);
  if (!found.length) toast("There are no files in that.");
  const [label, bar] = byId("sending").children;
  byId("sending").hidden = !files.length;
  let [sent, unchanged] = [0, 0];
  for (const batch of batches(files)) {
    label.textContent = `Sending ${named(batch)}`;
    const progress = (share) => (bar.value = (sent + share * batch.length) / files.length);
    progress(0);
    const outcomes = await sendBatch(batch, progress);
    unchanged += outcomes.filter(({ outcome }) => outcome === "unchanged").length;
    sent += batch.length;
    changed();
  }
  byId("sending").hidden = true;
  if (unchanged) toast(`${count(unchanged, "file")} had not changed.`);
}

async function sendBatch(batch, progress) {
  const form = new FormData();
  for (const { name, file } of batch) {
    form.append("file", file);
    form.append("name", name);
  }
  try {
    const { data } = await upload(`sources?wait=false&facts=${byId("extract").checked}`, form, progress);
    data.filter(({ outcome }) => outcome === "failed").forEach(({ name, error }) => reject(name, error));
    return data;
  } catch (error) {
    reject(named(batch), error.message);
    return [];
  }
}
