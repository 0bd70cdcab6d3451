// Signing in with OpenID Connect. The provider sends the browser back with its answer after the #.
import { client } from "../client.js";
import { tabMemory } from "../shell/preferences.js";
import { goTo } from "../shell/screen.js";
import { me } from "./sign-in.js";

const NAMES = { "accounts.google.com": "Google", "appleid.apple.com": "Apple" };

const redirectUri = new URL(".", location.href).href;
const asked = tabMemory("provider", null);

export const providerName = (issuer) => NAMES[new URL(issuer).host] ?? new URL(issuer).host;

export async function goToProvider({ authorizationUrl }) {
  const { nonce } = await client.player.createNonce();
  const state = crypto.getRandomValues(new Uint32Array(4)).join("-");
  asked.set({ nonce, state, playerId: me()?.id });
  const url = new URL(authorizationUrl);
  for (const field of Object.entries({ nonce, state, redirect_uri: redirectUri })) url.searchParams.set(...field);
  location.assign(url);
}

export const isProviderAnswer = (fragment) => new URLSearchParams(fragment).has("state");

/** Links the identity to the account in use, or else signs in as whoever has it. */
export async function takeProviderAnswer(fragment) {
  const answer = Object.fromEntries(new URLSearchParams(fragment));
  const { nonce, state, playerId } = asked.get() ?? {};
  asked.set(null);
  history.replaceState(null, "", "#/");
  if (answer.state !== state || playerId !== me()?.id) throw new Error("That sign-in was not started here. Try again.");
  if (!answer.id_token) throw new Error("You were not signed in: the provider declined, or you did.");
  const proof = { idToken: answer.id_token, nonce, authorizationCode: answer.code && { code: answer.code, redirectUri } };
  const { createGuest, linkIdentity, signIn } = client.player;
  await (playerId ? linkIdentity(proof) : signIn(proof)).catch(async (error) => {
    if (error.reason === "IDENTITY_TAKEN") return signIn(proof);
    if (error.reason !== "IDENTITY_NOT_LINKED") throw error;
    await createGuest();
    return linkIdentity(proof);
  });
  goTo("/account", { replace: true });
}
