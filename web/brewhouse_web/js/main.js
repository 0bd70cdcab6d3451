// Starts the client, and shows the page that the address names.
import { alarmsView } from "./fairness/alarms.js";
import { guidePage } from "./guide.js";
import { lobbyPage } from "./lobby/lobby-page.js";
import { queuePage } from "./lobby/queue-page.js";
import { invitationPage, tablePage } from "./lobby/table-page.js";
import { gamePage } from "./play/game-page.js";
import { accountPage } from "./players/account-page.js";
import { friendsPage } from "./players/friends-page.js";
import { handlePage, playerPage } from "./players/player-page.js";
import { isProviderAnswer, takeProviderAnswer } from "./players/providers.js";
import { switchPage } from "./players/sign-in.js";
import { problemView } from "./problems.js";
import { replayPage } from "./replay/replay-page.js";
import { loadArt } from "./shell/art.js";
import { frame } from "./shell/frame.js";
import { drawNow, redraw, setScreen } from "./shell/screen.js";
import { closeSheet } from "./shell/sheet.js";
import { tableCallsView } from "./tournament/calling.js";
import { projectorPage } from "./tournament/projector.js";
import { tournamentPage } from "./tournament/tournament-page.js";
import { tournamentsPage } from "./tournament/tournaments-page.js";
import { startWorker } from "./waiting/push.js";
import { recoveryWarningView, waitingButton } from "./waiting/views.js";
import { watchWaiting } from "./waiting/waiting.js";

// A page takes a `visit` and the parts of its address, and gives the function that draws it.
const ROUTES = [
  [/^\/?$/, lobbyPage],
  [/^\/queue(?:\/([\w-]+))?$/, queuePage],
  [/^\/join\/([^/]+)$/, invitationPage],
  [/^\/table\/([\w-]+)$/, tablePage],
  [/^\/game\/([\w-]+)$/, gamePage],
  [/^\/(replay|review)\/([\w-]+)(?:\/(\d+)(?:\/seat\/([1-4]))?)?$/, replayPage],
  [/^\/tournaments$/, tournamentsPage],
  [/^\/enter\/([\w-]+)$/, tournamentsPage],
  [/^\/tournament\/([\w-]+)$/, tournamentPage],
  [/^\/tournament\/([\w-]+)\/projector$/, projectorPage],
  [/^\/friends$/, friendsPage],
  [/^\/player\/([\w-]+)$/, playerPage],
  [/^\/@(\w+)$/, handlePage],
  [/^\/account(?:\/([\w-]+))?$/, accountPage],
  [/^\/as\/([\w-]+)(\/.*)$/, switchPage],
  [/^\/how-to-play$/, guidePage],
];

const art = loadArt();
let leaving = new AbortController();

async function showPage() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  let view = null;
  let interruption = null;
  const visit = {
    signal,
    /** Replaces the page with the reason why it can't go on. */
    fail(error) {
      if (signal.aborted) return;
      view = () => problemView(error);
      redraw();
    },
    /** Shows `draw(answer)` in the page's place, until `answer` is called. */
    interrupt: (draw) =>
      new Promise((resolve) => {
        interruption = () =>
          draw((answer) => {
            interruption = null;
            redraw();
            resolve(answer);
          });
        redraw();
      }),
  };

  closeSheet();
  document.title = "Brewhouse";
  setScreen(() => frame((interruption ?? view)?.(), [alarmsView(), recoveryWarningView(), tableCallsView()], waitingButton()));
  drawNow();
  scrollTo(0, 0);

  const path = location.hash.slice(1);
  const [pattern, page] = ROUTES.find(([each]) => each.test(path)) ?? [];
  try {
    if (isProviderAnswer(path)) return await takeProviderAnswer(path);
    if (!page) throw new Error("There is no such page.");
    const [drawPage] = await Promise.all([page(visit, ...pattern.exec(path).slice(1)), art]);
    view ??= drawPage;
    redraw();
  } catch (error) {
    visit.fail(error);
  }
}

// The second click of a double click would land on whatever the first one brought up.
function dropRepeatedClick(event) {
  if (event.detail > 1 && event.target.closest("button:not([data-repeats]), dialog")) {
    event.preventDefault();
    event.stopPropagation();
  }
}

addEventListener("click", dropRepeatedClick, { capture: true });
// So would a key that is held down.
addEventListener(
  "keydown",
  (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
);
addEventListener("hashchange", () => {
  showPage();
  document.querySelector("main").focus({ preventScroll: true });
});
watchWaiting();
await showPage();
// The page works without it, and the account page says if notifications are off.
startWorker().catch(() => {});
