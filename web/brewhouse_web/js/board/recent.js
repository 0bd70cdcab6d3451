// What has just happened, so that it can be pointed out.

const SPACE_FIELDS = {
  diePlaced: ["space"],
  dieMoved: ["fromSpace", "toSpace"],
  diceSwapped: ["space", "otherSpace"],
  dieReturned: ["fromSpace"],
  dieSetAside: ["fromSpace"],
  spaceScorched: ["space"],
};

export const hasEvent = (entry, kind) =>
  entry.content.events.some((event) => event.kind.case === kind);

/** The entries since `seat` last acted, if others have; or else the latest seat's run of them. */
export function recentEntries(entries, seat) {
  const latest = entries.at(-1)?.content.seat;
  const since = seat === undefined || seat === latest ? (by) => by !== latest : (by) => by === seat;
  return entries.slice(entries.findLastIndex((entry) => since(entry.content.seat)) + 1);
}

export function touchedSpaces(events) {
  const spaces = new Set();
  for (const { kind } of events) {
    if (kind.case === "roundStarted") spaces.clear();
    for (const field of SPACE_FIELDS[kind.case] ?? []) spaces.add(kind.value[field]);
  }
  return spaces;
}
