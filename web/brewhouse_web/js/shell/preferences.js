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

function preference(name, usual, place = storage) {
  const key = `brewhouse.${name}`;
  const stored = attempt(() => JSON.parse(place.getItem(key)));
  let value = stored?.formatVersion === FORMAT_VERSION ? stored.value : usual;
  return {
    get: () => value,
    set(chosen) {
      value = chosen;
      attempt(() => place.setItem(key, JSON.stringify({ formatVersion: FORMAT_VERSION, value })));
    },
  };
}

/** "light" or "dark", or "" for the system's choice. */
export const theme = preference("theme", "");

export const askBeforeFinal = preference("ask-before-final", true);

/** By player, when an admin made a code for their account, until they put the warning away. */
export const recoveryWarnings = preference("recovery-warnings", {});

/** A value that only this tab has, and that outlasts a reload. */
export const tabMemory = (name, usual) =>
  preference(name, usual, attempt(() => sessionStorage) ?? memoryStorage());
