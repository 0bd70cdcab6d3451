// Friends and requests, and finding a player.
import { Friendship } from "../../vendor/brewhouse.js";
import { client } from "../client.js";
import { askToChallenge } from "../lobby/starting.js";
import { copyField, doing, submitting, textField } from "../shell/forms.js";
import { FreshLists } from "../shell/fresh-lists.js";
import { listPanel, pagerView, panel } from "../shell/lists.js";
import { goTo, html, linkTo, nothing, setTitle } from "../shell/screen.js";
import { named } from "../shell/words.js";
import { lookAtWaiting } from "../waiting/waiting.js";
import { findPlayerId } from "./finding.js";
import { playerName } from "./names.js";
import { me } from "./sign-in.js";

const LISTS = {
  friends: [client.friend.listFriends, { pageSize: 200 }],
  received: [client.friend.listFriends, { friendship: Friendship.RECEIVED }],
  sent: [client.friend.listFriends, { friendship: Friendship.SENT }],
};

const onlineFirst = (a, b) => b.online - a.online || playerName(a.playerId).localeCompare(playerName(b.playerId));

const find = submitting(async ({ handle }) => goTo(`/player/${await findPlayerId(handle)}`));

export function friendsPage({ signal }) {
  const lists = new FreshLists(signal, {}, LISTS);
  const changing = (call) => (playerId) => call({ playerId }).then(() => Promise.all([lists.refresh(), lookAtWaiting()]));
  const [add, remove] = [client.friend.addFriend, client.friend.removeFriend].map(changing);

  function listView(name, title, empty, buttons) {
    const friends = lists.replies[name]?.friends;
    const row = ({ playerId, online }) => html`
      <li>
        <a href="#/player/${playerId}">
          <span><b>${named(playerName(playerId))}</b></span>
          ${online ? html`<span class="tag bright">Online</span>` : nothing}
        </a>
        ${Object.entries(buttons).map(([words, act]) => html`<button class="small" @click=${doing(() => act(playerId))}>${words}</button>`)}
      </li>
    `;
    if (!empty && !friends?.length) return nothing;
    const rows = (friends ?? []).toSorted(onlineFirst).map(row);
    return listPanel("person", title, rows, friends && empty, pagerView(lists, name, "Previous", "More"));
  }

  const mine = () => [
    listView("received", "They asked you", "", { Accept: add, Decline: remove }),
    listView("friends", "Your friends", "No friends yet. Send somebody your link.", { Challenge: (id) => askToChallenge(id, signal) }),
    listView("sent", "You asked", "", { "Take back": remove }),
  ];
  setTitle("Friends");
  return () => html`
    <header class="banner"><h1>Friends</h1></header>
    <div class="page narrow">
      ${me() ? mine() : nothing}
      ${panel(
        "Find a player",
        html`
          <form class="joined" @submit=${find}>${textField("Their handle or link", "handle")}<button>Find</button></form>
          ${me() ? copyField("Your link", linkTo(`/player/${me().id}`)) : nothing}
          <a href="#/account">${me() ? "Choose a handle of your own" : "Sign in, or start as a guest, to have friends"}</a>
        `,
      )}
    </div>
  `;
}
