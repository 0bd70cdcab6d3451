// A tournament's format and progress, in words.
import { EntrantStatus, TournamentFormat, TournamentPhase } from "../../vendor/brewhouse.js";
import { capitalised, counted, word } from "../shell/words.js";

export const UNITS = Object.entries({ second: 1, minute: 60, hour: 3600, day: 86_400 });

/** The name and size of the largest that counts so many seconds exactly. */
export const largestUnit = (seconds) => UNITS.findLast(([, size]) => (seconds || 60) % size === 0);

function lengthWords(seconds) {
  const [unit, size] = largestUnit(seconds);
  return counted(seconds / size, unit);
}

const ZONED = { weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" };

/** In the reader's zone, which it names. */
export const zonedTime = (timeMs) => new Date(Number(timeMs)).toLocaleString([], ZONED);

export const phaseOf = (tournament) => word(TournamentPhase, tournament.phase);

export const statusOf = (entrant) => word(EntrantStatus, entrant?.status);

export const isBetweenRounds = ({ awaitsJudge, nextRoundTimeMs }) => awaitsJudge || nextRoundTimeMs > 0;

/** A league's rounds are known ahead, and a judge can preview the next. */
export function lastRoundToSee(tournament) {
  const { roundNumber, settings, finishingEarly, youJudge } = tournament;
  if (phaseOf(tournament) !== "running" || finishingEarly) return roundNumber;
  const planned = settings.format === TournamentFormat.LEAGUE ? settings.rounds : 0;
  return Math.max(planned, roundNumber + (youJudge && isBetweenRounds(tournament) ? 1 : 0));
}

export function formatWords({ settings, playerCount }) {
  const format = word(TournamentFormat, settings.format);
  const parts = [
    capitalised(format),
    format !== "knockout" && counted(settings.rounds, "round"),
    settings.topCut && `top ${settings.topCut} go on`,
    `tables of ${settings.tableSize}`,
    settings.gamesPerSeries > 1 && `series of ${settings.gamesPerSeries}`,
    settings.roundSeconds && `${lengthWords(settings.roundSeconds)} a round`,
    counted(playerCount, "player"),
    settings.cardboard && "on cardboard",
    settings.unlisted && "unlisted",
  ];
  return parts.filter(Boolean).join(" · ");
}

export function progressWords(tournament) {
  const phase = phaseOf(tournament);
  if (phase === "registration") return "Open for entries";
  if (phase !== "running") return capitalised(phase);
  const { roundNumber, paused, finishingEarly } = tournament;
  if (!roundNumber) return "Round 1 is next";
  return `Round ${roundNumber}${finishingEarly ? ", the last" : ""}${paused ? ", paused" : ""}`;
}

export function scheduleWords(tournament) {
  const { startTimeMs, checkInSeconds, lateEntryRounds } = tournament.settings;
  if (phaseOf(tournament) !== "registration") return "";
  const sentences = [
    startTimeMs && `It starts on ${zonedTime(startTimeMs)}.`,
    checkInSeconds && `Check in during the ${lengthWords(checkInSeconds)} before that.`,
    lateEntryRounds && `Latecomers get in until round ${lateEntryRounds} is over.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

export const roundTitle = ({ number, knockout, planned }) =>
  `Round ${number}${knockout ? ", knockout" : ""}${planned ? ", as planned" : ""}`;

export const standingsTitle = (tournament) =>
  ({ registration: "Players", finished: "Final standings" })[phaseOf(tournament)] ?? "Standings";

export const entrantName = ({ name }) => name || "A former player";

export const pointsWords = (points) => String(Math.round(points * 100) / 100);
