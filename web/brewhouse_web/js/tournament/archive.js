// Packs a tournament's signed log and its games' records, as docs/tournament-format.md lays them out.
import {
  Code,
  fromBinary,
  PublicKeySchema,
  readRecords,
  SignatureSchema,
  toJson,
  TournamentEntrySchema,
  TournamentEventSchema,
  TournamentNoteSchema,
} from "../../vendor/brewhouse.js";
import { client, until } from "../client.js";

const HEADER = { format: "brewhouse-tournament", formatVersion: 1 };

/** A zip that is fit to publish, and the games that the server could not read. */
export async function packArchive(desk) {
  const { tournamentId } = desk;
  const options = until(desk.visit.signal);
  const pages = [];
  for await (const page of client.tournament.exportTournament.pages({ tournamentId }, options)) pages.push(page);
  const entries = pages.flatMap((page) => page.entries);
  const events = entries.map(({ payload }) => fromBinary(TournamentEventSchema, payload));
  const notes = await withoutReasons(desk, pages.flatMap((page) => page.notes));
  const { key, signature } = pages.at(-1);
  const lines = [
    { ...HEADER, key: toJson(PublicKeySchema, key), signature: toJson(SignatureSchema, signature) },
    ...entries.map((entry, at) => ({ event: toJson(TournamentEventSchema, events[at]), entry: toJson(TournamentEntrySchema, entry) })),
    ...notes.map((note) => ({ note: toJson(TournamentNoteSchema, note) })),
  ];

  const { strToU8, zipSync } = await import("../../vendor/fflate.js");
  const files = { "tournament.jsonl": strToU8(lines.map((line) => `${JSON.stringify(line)}\n`).join("")) };
  const lostIds = [];
  for (const [gameId, counted] of await gamesOf(desk, events)) {
    try {
      const record = await client.record(gameId, { ...options, corrected: true });
      // A judge's copy of a game under way shows every hand.
      if (readRecords(record)[0].entries.at(-1)?.entry.seal) files[`games/${gameId}.jsonl`] = strToU8(record);
    } catch (error) {
      if (error.code === Code.DataLoss) lostIds.push(gameId);
      else if (![Code.NotFound, Code.FailedPrecondition].includes(error.code)) throw error;
      else if (counted) throw new Error("A game can't be fetched. Only a judge can export private games.");
    }
  }
  return { zip: zipSync(files), lostIds };
}

/** A judge's export has the reasons for rulings. They are told by their text, since a page on plain HTTP can't hash. */
async function withoutReasons(desk, notes) {
  const [{ rulings }, { tournament }] = await Promise.all([desk.act("listRulings"), desk.act("getTournament")]);
  const reasons = new Set(rulings.map(({ reason }) => reason));
  for (const { name } of [tournament, ...tournament.entrants]) reasons.delete(name);
  return notes.filter(({ text }) => !reasons.has(text));
}

/** By each game's id, whether it had a result. The log names only the games that ended by themselves. */
async function gamesOf(desk, events) {
  const games = new Map();
  const { settings, roundNumber } = desk.tournament;
  for (let number = 1; number <= roundNumber && !settings.cardboard; number++) {
    for (const { gameIds, voidedGameIds } of (await desk.wholeRound(number)).tables) {
      for (const gameId of [...gameIds, ...voidedGameIds]) games.set(gameId, false);
    }
  }
  for (const { kind } of events) {
    if (kind.value?.gameId) games.set(kind.value.gameId, Boolean(kind.value.placings?.length));
  }
  return games;
}
