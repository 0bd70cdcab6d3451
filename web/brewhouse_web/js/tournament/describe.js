// A tournament's format and progress, in words.
import { capitalised, counted, word } from "../shell/words.js";

export const phaseOf = (tournament) => word(tournament.phase);

export function formatWords({ settings, playerCount = 0 }) {
  const format = word(settings.format);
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

export const entrantName = ({ name }) => name ?? "A former player";

export const pointsWords = (points = 0) => String(Math.round(points * 100) / 100);
