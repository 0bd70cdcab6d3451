// What waits for the signed-in player. Notices only say when to look again.
import { Friendship, NoticeSchema, Phase, toJson } from "../../vendor/brewhouse.js";
import { client } from "../client.js";
import { me } from "../players/sign-in.js";
import { recoveryWarnings } from "../shell/preferences.js";
import { goTo, html, redraw } from "../shell/screen.js";
import { toast } from "../shell/toast.js";
import { expectedGameIds } from "./expected.js";
import { aboutNotice } from "./notice-words.js";

const LOOK_MS = 30_000;
const FRESH_MS = 60_000;
const NOTHING = { games: [], invitations: [], requests: [] };
// Opening a game would pledge or join, so the tab that asked for it goes there, and no other is urged to.
const SILENT = ["matchFound", "recoveryCodeIssued"];
// A tournament's news that the page of its game already shows, where a toast would only cover the scores.
const PLAIN_IN_A_GAME = ["TOPIC_STARTED", "TOPIC_TIME_CALLED"];

export const waiting = { ...NOTHING };

let listening = new AbortController();
let listener;
let looking = null;
let lookAgain = false;

export const isOnShow = (game) => location.hash === `#/game/${game.id}`;

const isLive = (game) => game.settings.timeControl.kind.case === "live";

/** Calls that overlap share one further look. */
export function lookAtWaiting() {
  lookAgain = true;
  return (looking ??= (async () => {
    while (lookAgain) {
      lookAgain = false;
      await look();
    }
    looking = null;
  })());
}

async function look() {
  const playerId = (await client.signIns.reload())?.player.id;
  if (!playerId) return;
  const madeIds = await expectedGameIds();
  // A list that can't be had stays as it was. An entry code's device may ask only for the first.
  const [games, invitations, requests] = await Promise.allSettled([
    client.game.listMyGames(),
    ...(client.signIns.current?.tournamentId && !(await hasWholeAccount())
      ? []
      : [client.table.listMyInvitations(), client.friend.listFriends({ friendship: Friendship.RECEIVED })]),
  ]);
  if (playerId !== me()?.id) return;
  waiting.games = games.value?.games ?? waiting.games;
  waiting.invitations = invitations?.value?.invitations ?? waiting.invitations;
  waiting.requests = requests?.value?.friends ?? waiting.requests;
  const made = waiting.games.find((game) => madeIds.includes(game.id) && game.phase === Phase.JOINING);
  const busy = waiting.games.some((game) => isOnShow(game) && isLive(game));
  if (made && isLive(made) && !busy) goTo(`/game/${made.id}`);
  else if (made && !isOnShow(made)) announce(aboutNotice("matchFound", { gameId: made.id }));
  redraw();
}

async function hasWholeAccount() {
  const { account } = await client.player.getAccount().catch(() => ({}));
  return account?.devices.some((device) => device.current && !device.onlyTournamentId);
}

function announce({ words, path, easilyMissed }) {
  const isHere = location.hash === `#${path}` && path !== "/";
  if ((isHere && !easilyMissed) || location.hash.endsWith("/projector")) return;
  toast(html`${words} ${path !== "/" && !isHere ? html`<a href="#${path}">Go to it</a>` : ""}`);
}

async function isToldByGameOnShow({ gameId, tournamentId, topic } = {}) {
  if (gameId) return isOnShow({ id: gameId });
  if (!PLAIN_IN_A_GAME.includes(topic) || !location.hash.startsWith("#/game/")) return false;
  await lookAtWaiting();
  return waiting.games.some((game) => game.tournamentId === tournamentId && isOnShow(game));
}

async function hear(notice) {
  const { playerId, timeMs, kind } = notice;
  if (kind.case === "recoveryCodeIssued") {
    recoveryWarnings.set({ ...recoveryWarnings.get(), [playerId]: Number(timeMs) });
  }
  const fresh = client.serverTime.toLocal(timeMs) > Date.now() - FRESH_MS;
  const fields = toJson(NoticeSchema, notice)[kind.case];
  const onShow = await isToldByGameOnShow(fields);
  // A toast would cover the bar that calls a player to a tournament's game.
  const silent = SILENT.includes(kind.case) || (kind.case === "pairing" && kind.value.gameId);
  if (fresh && !onShow && !silent) announce(aboutNotice(kind.case, fields));
}

async function listen() {
  // A browser has only six plain connections to a host, so a hidden tab gives its own up.
  const spared = document.hidden && client.connection.transport === "http";
  const wanted = spared ? undefined : me()?.id;
  if (wanted === listener) return;
  listener = wanted;
  listening.abort();
  listening = new AbortController();
  if (!spared) Object.assign(waiting, NOTHING);
  if (!wanted) return;
  lookAtWaiting();
  try {
    for await (const { notice } of client.notices({ signal: listening.signal })) {
      if (notice) await hear(notice);
      lookAtWaiting();
    }
  } catch {
    // The player is banned or signed out, which the next thing that they do will tell them.
  }
}

export function watchWaiting() {
  const lookIfSeen = () => document.hidden || lookAtWaiting();
  client.signIns.subscribe(listen);
  addEventListener("hashchange", lookIfSeen);
  document.addEventListener("visibilitychange", () => {
    listen();
    lookIfSeen();
  });
  setInterval(lookIfSeen, LOOK_MS);
  listen();
}
