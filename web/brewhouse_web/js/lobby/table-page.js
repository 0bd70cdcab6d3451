// A table before its game, and the invitation that leads to it.
import { BotLevel, TableState } from "../../vendor/brewhouse.js";
import { emblem } from "../board/pieces.js";
import { client, follow, until } from "../client.js";
import { playerName, seatNames } from "../players/names.js";
import { me, myAccount, signInAs } from "../players/sign-in.js";
import { ask, checkField, copyField, doing, selectField, submitting } from "../shell/forms.js";
import { noticeView } from "../shell/frame.js";
import { goTo, html, linkTo, nothing, redraw, setTitle } from "../shell/screen.js";
import { toast } from "../shell/toast.js";
import { named } from "../shell/words.js";
import { enterTable, noteTable } from "../waiting/expected.js";
import { offerKind } from "../waiting/views.js";
import { waiting } from "../waiting/waiting.js";
import { BOT_CHOICES, nameField, settingsWords } from "./settings.js";

const CLOSED = {
  Rematch: "The rematch is off: it was declined or withdrawn.",
  Challenge: "The challenge is off: it was declined or withdrawn.",
  Invitation: "This table has closed.",
};

const seatOfMine = (table) =>
  table.seats.find((seat) => seat.playerId && seat.playerId === me()?.id);

/** Asks a newcomer for a name, since only players may look at a table. It fails if no seat is free. */
async function nameFirst(where, signal, then) {
  await client.table.checkFreeSeat(where, until(signal));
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
  const inviteCode = decodeURIComponent(code);
  const join = async () => {
    const { table } = await client.table.getTable({ inviteCode }, until(signal));
    // Joining again would undo an answer on Characters.
    const joined = seatOfMine(table)
      ? { table }
      : await client.table.joinTable({ inviteCode }, until(signal));
    enterTable(joined.table, { replace: true });
  };
  return (await myAccount(until(signal))) ? join() : nameFirst({ inviteCode }, signal, join);
}

export async function tablePage(visit, tableId) {
  const { signal } = visit;
  const act = (method, more) => client.table[method]({ tableId, ...more }, until(signal));
  let table = null;
  const hear = (news) => {
    const wasSeated = table && seatOfMine(table);
    ({ table } = news);
    const seated = seatOfMine(table);
    if (seated) noteTable(table);
    if (table.gameId && seated) enterTable(table, { replace: true });
    else if (table.gameId) visit.fail(new Error("This table's game has already started."));
    else if (table.state === TableState.CLOSED) visit.fail(new Error(CLOSED[offerKind(table)]));
    else if (wasSeated && !seated) visit.fail(new Error("You no longer have a seat at this table."));
    redraw();
  };
  const watch = () => {
    follow(client.table.watchTable({ tableId }, { signal }), hear).catch(visit.fail);
  };
  setTitle("Table");
  const askName = (await myAccount(until(signal)))
    ? watch()
    : await nameFirst({ tableId }, signal, () => act("joinTable").then(watch));
  return () => (table?.seats.length ? tableView(table, act) : askName?.());
}

function seatRow(table, act, number) {
  const seat = table.seats[number];
  if (!seat) {
    const guest = table.challengedPlayerId;
    const words = guest ? html`Kept for ${named(playerName(guest))}` : "An empty seat";
    return html`<li class="quiet">${emblem(number)}<span>${words}</span></li>`;
  }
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

async function askToInvite(act) {
  const friendIds = [];
  for await (const { friends } of client.friend.listFriends.pages({ pageSize: 200 })) {
    friendIds.push(...friends.map(({ playerId }) => playerId));
  }
  if (!friendIds.length) return toast(html`Send the link, or <a href="#/friends">add a friend</a> first.`);
  const choices = () => friendIds.map((id) => [id, playerName(id)]).sort(([, a], [, b]) => a.localeCompare(b));
  ask("Invite a friend", () => selectField("Friend", "playerId", choices()), "Invite", async (guest) => {
    await act("inviteToTable", guest);
    return () => toast("The invitation is sent.");
  });
}

function answerButtons(table, act, leave) {
  const { id, rematchOfGameId, challengedPlayerId, settings, seats, seatCount } = table;
  if (seats.length === seatCount && !seatOfMine(table)) return html`<p>Every seat at this table is taken.</p>`;
  const isAsked = rematchOfGameId || challengedPlayerId || waiting.invitations.some(({ tableId }) => tableId === id);
  const words = rematchOfGameId ? "Accept the rematch" : challengedPlayerId ? "Accept the challenge" : "Take a seat";
  // A challenge starts at once, so accepting it is the only chance to agree to Characters.
  const agreeToCharacters = Boolean(challengedPlayerId) && settings.characters;
  return html`
    <button class="primary large" @click=${doing(() => act("joinTable", { agreeToCharacters }))}>${words}</button>
    ${isAsked ? html`<button @click=${leave("declineInvitation")}>Decline</button>` : nothing}
  `;
}

function controls(table, act, mine) {
  if (table.rematchOfGameId || table.challengedPlayerId)
    return html`<p class="quiet">It starts when everyone has accepted. You can wait on any page.</p>`;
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
  const [mine, kind] = [seatOfMine(table), offerKind(table)];
  const leave = (method) =>
    doing(async () => {
      await act(method);
      goTo("/", { replace: true });
    });
  const seatedButtons = () => html`
    ${inviteCode && table.seats.length < table.seatCount ? html`<button @click=${doing(() => askToInvite(act))}>Invite a friend</button>` : nothing}
    ${controls(table, act, mine)}
    <button @click=${leave("leaveTable")}>${kind === "Invitation" ? "Leave the table" : "Take it back"}</button>
  `;
  return noticeView(
    kind === "Invitation" ? "Gather round the table" : kind,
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
        ${mine && !mine.awaited ? seatedButtons() : answerButtons(table, act, leave)}
      </div>
    `,
  );
}
