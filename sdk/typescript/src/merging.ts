// Whole views from partial ones. No argument is changed, and unchanged parts are shared.
import type { Board, Game, Tournament, TournamentChanges } from "./gen/api.js";

/** The whole view that `next` stands for, given the one before it on the same stream. */
export function mergeGame(old: Game | undefined, next: Game): Game {
  if (!next.partial || !old) return next;
  const { version, hash, legalActions, hands, clocks, serverTimeMs, actionLabels, prompt } = next;
  const replaced = {
    version,
    hash,
    legalActions,
    hands,
    clocks,
    serverTimeMs,
    actionLabels,
    prompt,
  };
  return { ...old, ...replaced, board: mergeBoard(old.board, next.board) };
}

function mergeBoard(old: Board | undefined, next: Board | undefined): Board | undefined {
  if (!old || !next) return next ?? old;
  const forests = [...old.forests];
  for (const forest of next.forests) forests[forest.slot ?? 0] = forest;
  const seats = [...old.seats];
  for (const seat of next.seats) seats[seat.seat ?? 0] = seat;
  // A part that is unset is no property of a message, so it leaves the old one in place.
  return { ...old, ...next, forests, seats };
}

/** The whole view that a message of WatchTournament stands for, given the one before it. */
export function mergeTournament(
  old: Tournament | undefined,
  next: Tournament,
  changes: TournamentChanges | undefined,
): Tournament {
  if (!changes || !old) return next;
  const { entrants, round } = old;
  return {
    ...next,
    entrants: Object.assign([...entrants], changes.entrants),
    round: round && { ...round, tables: Object.assign([...round.tables], changes.tables) },
  };
}
