// One player: their record and their games, and what another player can do about them.
import { Code, Friendship, ReportReason } from "../../vendor/brewhouse.js";
import { client, until } from "../client.js";
import { finishedRow, ratingView } from "../lobby/lists.js";
import { askToChallenge } from "../lobby/starting.js";
import { ask, doing, selectField, textField } from "../shell/forms.js";
import { FreshLists } from "../shell/fresh-lists.js";
import { listPanel, pagerView } from "../shell/lists.js";
import { goTo, html, nothing, setTitle } from "../shell/screen.js";
import { toast } from "../shell/toast.js";
import { named, ordinal } from "../shell/words.js";
import { learnName } from "./names.js";
import { ratingChart } from "./rating-chart.js";
import { me, signInAs } from "./sign-in.js";

const REASONS = [
  [ReportReason.CHEATING, "Cheating"],
  [ReportReason.STALLING, "Wasting time, or leaving games"],
  [ReportReason.NAME, "Their name"],
  [ReportReason.OTHER, "Something else"],
];
const FRIEND_BUTTONS = {
  [Friendship.UNSPECIFIED]: ["Add friend", client.friend.addFriend],
  [Friendship.RECEIVED]: ["Accept friend request", client.friend.addFriend],
  [Friendship.SENT]: ["Take back friend request", client.friend.removeFriend],
  [Friendship.FRIENDS]: ["Remove friend", client.friend.removeFriend],
};

export async function handlePage({ signal }, handle) {
  const { player } = await client.player.findPlayer({ handle }, until(signal));
  goTo(`/player/${player.id}`, { replace: true });
}

export async function playerPage({ signal }, playerId) {
  const [player] = (await client.player.batchGetPlayers({ playerIds: [playerId] }, until(signal))).players;
  if (!player) throw new Error("There is no such player. They may have deleted their account.");
  learnName(player);
  const lists = new FreshLists(signal, { games: [client.history.listPlayerGames, { playerId }] });
  const [record, first] = await Promise.all([
    client.history.getPlayerRecord({ playerId }, until(signal)),
    standingWith(playerId, signal),
  ]);
  let standing = first;
  /** Signs a newcomer in first. */
  const act = async (call, more) => {
    if (!me()) await signInAs("");
    await call({ playerId, ...more });
    standing = await standingWith(playerId, signal);
  };
  setTitle(player.displayName);
  return () => html`
    <header class="banner">
      <div>
        <h1>${named(player.displayName)}</h1>
        ${player.handle && html`<p>@${player.handle}</p>`}
      </div>
      <div class="row">${standing && playerId !== me()?.id ? buttons(player, standing, act, signal) : nothing}</div>
    </header>
    <div class="page narrow">
      ${recordView(record)} ${record.points.length > 1 ? ratingChart(record.points) : nothing}
      ${listPanel("reserve", "Games", lists.replies.games?.games.map((game) => finishedRow(game, playerId)) ?? [], lists.replies.games && "No finished games to show.", pagerView(lists, "games", "Newer games", "Older games"))}
    </div>
  `;
}

/** Undefined for a device that may not ask, such as an entry code's. */
async function standingWith(playerId, signal) {
  if (!me()) return { friendship: Friendship.UNSPECIFIED, blocked: false };
  try {
    const [{ friendship }, { playerIds }] = await Promise.all([
      client.friend.getFriendship({ playerId }, until(signal)),
      client.block.listBlockedPlayers({}, until(signal)),
    ]);
    return { friendship, blocked: playerIds.includes(playerId) };
  } catch (error) {
    if (error.code !== Code.PermissionDenied) throw error;
  }
}

function buttons(player, { friendship, blocked }, act, signal) {
  const name = named(player.displayName);
  const [friendWords, friendCall] = FRIEND_BUTTONS[friendship];
  const block = () =>
    ask(
      html`Block ${name}?`,
      () => html`<p>You won't meet in the queue or at a table, and they can't invite you. They are not told.</p>`,
      "Yes, block",
      () => act(client.block.blockPlayer),
    );
  const fields = () => html`${selectField("What about", "reason", REASONS)} ${textField("What happened", "comment", { required: false })}`;
  const report = () =>
    ask(html`Report ${name}`, fields, "Send to the admins", async ({ reason, comment }) => {
      await act(client.player.reportPlayer, { reason: Number(reason), comment });
      return () => toast("The admins have your report.");
    });
  const friendly = html`
    <button class="primary" @click=${doing(() => act(() => askToChallenge(player.id, signal)))}>Challenge</button>
    <button @click=${doing(() => act(friendCall))}>${friendWords}</button>
    <button @click=${block}>Block</button>
  `;
  return html`
    ${blocked ? html`<button @click=${doing(() => act(client.block.unblockPlayer))}>Unblock</button>` : friendly}
    <button @click=${report}>Report</button>
  `;
}

function recordView({ rating, rank, winCount, drawCount, lossCount, more }) {
  const figures = { Rating: ratingView(rating), Rank: rank ? ordinal(rank) : "none", Won: winCount, Drawn: drawCount, Lost: lossCount };
  return html`
    <section class="panel stack tight" aria-label="Record">
      <dl class="figures">
        ${Object.entries(figures).map(([words, value]) => html`<div><dt>${words}</dt><dd>${value}</dd></div>`)}
      </dl>
      ${more ? html`<p class="quiet">These are of the latest ${winCount + drawCount + lossCount} games.</p>` : nothing}
    </section>
  `;
}
