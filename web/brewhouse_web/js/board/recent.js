// What has just happened, so that it can be pointed out.

const SPACE_FIELDS = {
  diePlaced: ["space"],
  dieMoved: ["fromSpace", "toSpace"],
  diceSwapped: ["space", "otherSpace"],
  dieReturned: ["fromSpace"],
  dieSetAside: ["fromSpace"],
  spaceScorched: ["space"],
};

/** The name of the field that is set in an action or an event. */
export const kindOf = (message) => Object.keys(message)[0];

export const hasEvent = (entry, kind) =>
  entry.content.events?.some((event) => kind in event) ?? false;

/** The entries since `seat` last acted, if others have; or else the latest seat's run of them. */
export function recentEntries(entries, seat) {
  const latest = entries.at(-1)?.content.seat;
  const since = seat === undefined || seat === latest ? (by) => by !== latest : (by) => by === seat;
  return entries.slice(entries.findLastIndex((entry) => since(entry.content.seat)) + 1);
}

export function touchedSpaces(entries) {
  const spaces = new Set();
  for (const event of entries.flatMap((entry) => entry.content.events ?? [])) {
    const kind = kindOf(event);
    if (kind === "roundStarted") spaces.clear();
    for (const field of SPACE_FIELDS[kind] ?? []) spaces.add(event[kind][field]);
  }
  return spaces;
}
