// What this browser remembers. If it refuses storage, that lasts until the tab closes.

const FORMAT_VERSION = 1;
const unsaved = new Map();

export function load(name) {
  if (unsaved.has(name)) return unsaved.get(name);
  try {
    const stored = JSON.parse(localStorage.getItem(`brewhouse.${name}`));
    return stored?.formatVersion === FORMAT_VERSION ? stored.value : null;
  } catch {
    return null;
  }
}

export function save(name, value) {
  try {
    const stored = JSON.stringify({ formatVersion: FORMAT_VERSION, value });
    localStorage.setItem(`brewhouse.${name}`, stored);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}
