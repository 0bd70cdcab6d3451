// A table before its game, and the invitation that leads to it.
import { BotLevel, TableState } from "../../vendor/brewhouse.js";
import { emblem } from "../board/pieces.js";
import { client, follow, until } from "../client.js";
import { chosenTerms } from "../fairness/joining.js";
import { seatNames } from "../players/names.js";
import { me, myAccount, signInAs } from "../players/sign-in.js";
import { checkField, copyField, doing, selectField, submitting } from "../shell/forms.js";
import { noticeView } from "../shell/frame.js";
import { goTo, html, linkTo, nothing, redraw, setTitle } from "../shell/screen.js";
import { named } from "../shell/words.js";
import { BOT_CHOICES, nameField, settingsWords } from "./settings.js";

export function enterTable(table, options) {
  // The seats have the last word on Characters, and a bot among them on the rating.
  const settings = { ...table.settings, characters: undefined, rated: undefined };
  if (table.gameId) chosenTerms.set(table.gameId, { settings, seatCounts: [table.seats.length] });
  goTo(table.gameId ? `/game/${table.gameId}` : `/table/${table.id}`, options);
}

const seatOfMine = (table) =>
  table.seats.find((seat) => seat.playerId && seat.playerId === me()?.id);

/** Asks a newcomer for a name, since only players may look at a table. */
function nameFirst(then) {
  const submit = submitting(async ({ name }) => {
    await signInAs(name);
    await then();
  });
  return () =>
    noticeView(
      "A seat is waiting for you",
      html`
        <form class="stack" @submit=${submit}>
          ${nameField()}<button class="primary">Take a seat</button>
        </form>
      `,
    );
}

export async function invitationPage({ signal }, code) {
  const join = async () => {
    const inviteCode = decodeURIComponent(code);
    const { table } = await client.table.getTable({ inviteCode }, until(signal));
    // Joining again would undo an answer on Characters.
    const joined = seatOfMine(table)
      ? { table }
      : await client.table.joinTable({ inviteCode }, until(signal));
    enterTable(joined.table, { replace: true });
  };
  return (await myAccount(until(signal))) ? join() : nameFirst(join);
}

export async function tablePage(visit, tableId) {
  const { signal } = visit;
  const act = (method, more) => client.table[method]({ tableId, ...more }, until(signal));
  let table = null;
  const hear = (news) => {
    const wasSeated = table && seatOfMine(table);
    ({ table } = news);
    if (table.gameId) enterTable(table, { replace: true });
    else if (table.state === TableState.CLOSED) {
      visit.fail(
        new Error(table.rematchOfGameId ? "The rematch is off." : "This table has closed."),
      );
    } else if (wasSeated && !seatOfMine(table))
      visit.fail(new Error("You no longer have a seat at this table."));
    redraw();
  };
  const watch = () => {
    follow(client.table.watchTable({ tableId }, { signal }), hear).catch(visit.fail);
  };
  setTitle("Table");
  const askName = (await myAccount(until(signal)))
    ? watch()
    : nameFirst(() => act("joinTable").then(watch));
  return () => (table?.seats.length ? tableView(table, act) : askName?.());
}

function seatRow(table, act, number) {
  const seat = table.seats[number];
  if (!seat) return html`<li class="quiet">${emblem(number)}<span>An empty seat</span></li>`;
  const isHost = seat.playerId === table.hostPlayerId;
  const removable = table.hostPlayerId === me()?.id && !isHost && !table.rematchOfGameId;
  const doubts = table.settings.characters && !seat.agreesToCharacters;
  const tag = seat.awaited ? "deciding" : isHost ? "host" : doubts ? "no Characters" : "";
  return html`
    <li>
      ${emblem(number)}<span><b>${named(seatNames(table.seats)[number])}</b></span>
      ${tag && html`<span class="tag">${tag}</span>`}
      ${removable ? html`<button class="small" @click=${doing(() => act("removeFromTable", { seatId: seat.id }))}>Remove</button>` : nothing}
    </li>
  `;
}

function hostControls(table, act) {
  const seatBot = submitting(({ level }) => act("seatBot", { level: Number(level) }));
  const roomForBot = table.seats.length < table.seatCount && !table.settings.rated;
  return html`
    ${
      roomForBot
        ? html` <form class="joined" @submit=${seatBot}>
            ${selectField("Fill a seat with a bot", "level", BOT_CHOICES, BotLevel.HEURISTIC)}<button>
              Add
            </button>
          </form>`
        : nothing
    }
    <button
      class="primary large"
      ?disabled=${table.seats.length < 2}
      @click=${doing(() => act("startTable"))}
    >
      Start the game
    </button>
  `;
}

function controls(table, act) {
  const mine = seatOfMine(table);
  if (!mine)
    return html`<button class="primary large" @click=${doing(() => act("joinTable"))}>
      Take a seat
    </button>`;
  if (mine.awaited) {
    const accept = doing(() => client.table.rematch({ gameId: table.rematchOfGameId }));
    return html`<button class="primary large" @click=${accept}>Accept the rematch</button>`;
  }
  if (table.rematchOfGameId)
    return html`<p class="quiet">It starts when everyone has accepted.</p>`;
  if (table.hostPlayerId === mine.playerId) return hostControls(table, act);
  const answer = doing((form) =>
    act("joinTable", { agreeToCharacters: form.elements.agree.checked }),
  );
  return html`
    ${table.settings.characters ? html`<form @change=${answer}>${checkField("I agree to play with Characters", "agree", mine.agreesToCharacters)}</form>` : nothing}
    <p class="quiet">The host will start the game.</p>
  `;
}

function tableView(table, act) {
  const { inviteCode } = table;
  const leave = doing(async () => {
    await act("leaveTable");
    goTo("/", { replace: true });
  });
  return noticeView(
    table.rematchOfGameId ? "Rematch" : "Gather round the table",
    html`
      <p class="quiet">${settingsWords(table.settings)}</p>
      <div class="stack">
        ${
          inviteCode &&
          html`<p>Share the code <b class="code">${inviteCode}</b></p>
            ${copyField("Invite link", linkTo(`/join/${inviteCode}`))}`
        }
        <ul class="list">
          ${Array.from({ length: table.seatCount }, (_, number) => seatRow(table, act, number))}
        </ul>
        ${controls(table, act)}
        ${seatOfMine(table) ? html`<button @click=${leave}>Leave the table</button>` : nothing}
      </div>
    `,
  );
}
