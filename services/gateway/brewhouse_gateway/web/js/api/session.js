// Who is signed in. Tabs share the saved tokens, so they are read afresh for each use.
import { load, save } from "./saved.js";
import { send } from "./transport.js";

const RENEW_AFTER_SHARE_OF_LIFE = 0.9;

let renewing = null;

/** The signed-in player, or undefined. */
export const me = () => load("session")?.player;

/** The player whom an entry code displaced from this browser, or undefined. */
export const formerMe = () => load("former-session")?.player;

export function keepSession({ player, accessToken, refreshToken, expiresInSeconds }) {
  const renewTimeMs = Date.now() + expiresInSeconds * 1000 * RENEW_AFTER_SHARE_OF_LIFE;
  save("session", { player, accessToken, refreshToken, renewTimeMs });
}

export function keepPlayer(player) {
  save("session", { ...load("session"), player });
}

/** A guest's tokens are the only way back in, so they are put by and not overwritten. */
export function displaceSession(signIn) {
  const current = load("session");
  if (current && current.player.id !== signIn.player.id && !formerMe()) {
    save("former-session", current);
  }
  keepSession(signIn);
}

export function swapSessions() {
  const former = load("former-session");
  save("former-session", load("session"));
  save("session", former);
}

export async function accessToken() {
  const session = load("session");
  if (session && session.renewTimeMs < Date.now()) await renew(session.accessToken);
  return load("session")?.accessToken;
}

/** Replaces a token that no longer works, or signs out if the server has forgotten us. */
export function renew(staleToken) {
  const attempt = () => trade(staleToken);
  renewing ??= (navigator.locks?.request("brewhouse.session", attempt) ?? attempt()).finally(() => {
    renewing = null;
  });
  return renewing;
}

async function trade(staleToken) {
  const session = load("session");
  if (session?.accessToken !== staleToken) return;
  const { refreshToken } = session;
  const stillCurrent = () => load("session")?.refreshToken === refreshToken;
  try {
    const tokens = await send("PlayerService/RefreshToken", { refreshToken });
    if (stillCurrent()) keepSession(tokens);
  } catch (error) {
    if (error.code !== "unauthenticated") throw error;
    if (stillCurrent()) save("session", null);
  }
}
