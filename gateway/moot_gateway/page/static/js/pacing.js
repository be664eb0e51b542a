// Keeps repeated work from piling up.

import { pause } from "./api.js";

/**
 * Returns a function that runs `work`, one run at a time. Calls that come meanwhile are served by a single
 * further run, after a rest of `rest(ms that the last one took)`.
 */
export function coalesced(work, rest = () => 0) {
  let wanted = false;
  let busy = false;
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    try {
      while (wanted) {
        wanted = false;
        const start = performance.now();
        await work();
        await pause(rest(performance.now() - start));
      }
    } finally {
      busy = false;
    }
  };
}

/** Calls `refresh` at intervals while `needed()` and the tab is in view. */
export function poll(refresh, ms, needed) {
  setInterval(() => !document.hidden && needed() && refresh(), ms);
}
