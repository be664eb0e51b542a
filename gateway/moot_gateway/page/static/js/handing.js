// Hands text to the user: on the clipboard, or as a file.

import { toast } from "./dialogs.js";
import { h } from "./dom.js";

export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Over plain HTTP, only localhost has a clipboard object.
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    if (!copied) return toast("The browser does not allow copying.");
  }
  toast("Copied");
}

export function download(title, markdown) {
  const words = title.slice(0, 200).toLowerCase().match(/[\p{L}\p{M}\p{N}]{1,30}/gu) ?? ["answer"];
  const href = URL.createObjectURL(new Blob([`${markdown}\n`], { type: "text/markdown" }));
  h("a", { href, download: `${words.slice(0, 8).join("-")}.md` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
