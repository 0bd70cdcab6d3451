// Who is signed in, and the ways to change that.
import { Code } from "../../vendor/brewhouse.js";
import { client } from "../client.js";
import { doing } from "../shell/forms.js";
import { goTo, html, nothing } from "../shell/screen.js";
import { named } from "../shell/words.js";
import { learnName } from "./names.js";

/** The signed-in player, or undefined. */
export const me = () => client.signIns.current?.player;

/** The signed-in player's account. Undefined if there is none, or the server doesn't know it. */
export async function myAccount(options) {
  if (!(await client.signIns.reload())) return undefined;
  try {
    return (await client.player.getAccount({}, options)).account;
  } catch (error) {
    if (error.code === Code.Unauthenticated) return undefined;
    throw error;
  }
}

/** Signs in as a new guest, or renames the signed-in player if the name is another. */
export async function signInAs(typed) {
  const displayName = typed.trim();
  if (!(await myAccount())) {
    await client.player.createGuest({ displayName }).catch((error) => {
      if (error.reason === "INVITE_ONLY") goTo("/account");
      throw error;
    });
  } else if (displayName && displayName !== me().displayName) {
    learnName((await client.player.renamePlayer({ displayName })).player);
  }
}

/** Where a push leads, since it may be for an account that this browser has put by. */
export async function switchPage(_visit, playerId, path) {
  const theirs = client.signIns.others.find(({ player }) => player.id === playerId);
  if (theirs && me()?.id !== playerId) await client.signIns.switchTo(theirs);
  goTo(path, { replace: true });
}

/** A button for each sign-in that this browser has put by. */
export const switchButtons = () =>
  client.signIns.others.map((signIn) => {
    const switchBack = doing(async () => {
      await client.signIns.switchTo(signIn);
      location.reload();
    });
    return html`<button class="small" @click=${switchBack}>
      Switch to ${named(signIn.player.displayName)}
      ${signIn.tournamentId ? "(entry code)" : nothing}
    </button>`;
  });
