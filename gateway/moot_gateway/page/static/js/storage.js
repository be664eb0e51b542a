// What the browser keeps. Where it forbids storage or is full, the page works on and remembers nothing.

const PREFIX = "moot.v1.";
const MOST_NOTES = 1000;

function store(kind) {
  return {
    get(name) {
      try {
        return JSON.parse(window[kind].getItem(PREFIX + name));
      } catch {
        return null;
      }
    },
    set(name, value) {
      try {
        window[kind].setItem(PREFIX + name, JSON.stringify(value));
      } catch {}
    },
  };
}

export const device = store("localStorage");
export const tab = store("sessionStorage");

/** What the gateway does not tell about a run: the `parent` that it followed up, and whether it was `good`. */
export const noted = (id) => new Map(device.get("runs")).get(id) ?? {};

export function note(id, fields) {
  const notes = new Map(device.get("runs")).set(id, { ...noted(id), ...fields });
  device.set("runs", [...notes].slice(-MOST_NOTES));
}
