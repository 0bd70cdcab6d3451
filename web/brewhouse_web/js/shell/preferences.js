// What this browser remembers. If it refuses storage, that lasts until the tab closes.
import { memoryStorage } from "../../vendor/brewhouse.js";

const FORMAT_VERSION = 1;

function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export const storage = attempt(() => localStorage) ?? memoryStorage();

function preference(name, usual) {
  const key = `brewhouse.${name}`;
  const stored = attempt(() => JSON.parse(storage.getItem(key)));
  let value = stored?.formatVersion === FORMAT_VERSION ? stored.value : usual;
  return {
    get: () => value,
    set(chosen) {
      value = chosen;
      attempt(() => storage.setItem(key, JSON.stringify({ formatVersion: FORMAT_VERSION, value })));
    },
  };
}

/** "light" or "dark", or "" for the system's choice. */
export const theme = preference("theme", "");

export const askBeforeFinal = preference("ask-before-final", true);
