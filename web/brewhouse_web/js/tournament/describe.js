// A tournament's format and progress, in words.
import { EntrantStatus, TournamentFormat, TournamentPhase } from "../../vendor/brewhouse.js";
import { capitalised, counted, word } from "../shell/words.js";

export const phaseOf = (tournament) => word(TournamentPhase, tournament.phase);

export const statusOf = (entrant) => word(EntrantStatus, entrant?.status);

export function formatWords({ settings, playerCount }) {
  const format = word(TournamentFormat, settings.format);
  const parts = [
    capitalised(format),
    format !== "knockout" && counted(settings.rounds, "round"),
    settings.topCut && `top ${settings.topCut} go on`,
    `tables of ${settings.tableSize}`,
    counted(playerCount, "player"),
    settings.cardboard && "on cardboard",
  ];
  return parts.filter(Boolean).join(" · ");
}

export function progressWords(tournament) {
  const phase = phaseOf(tournament);
  if (phase === "registration") return "Open for entries";
  if (phase !== "running") return capitalised(phase);
  return `Round ${tournament.roundNumber}${tournament.paused ? ", paused" : ""}`;
}

export const entrantName = ({ name }) => name || "A former player";

export const pointsWords = (points) => String(Math.round(points * 100) / 100);
