// Who is signed in. Tabs share the saved tokens, so they are read afresh for each use.
import { load, save } from "./saved.js";
import { send } from "./transport.js";

const RENEW_AFTER_SHARE_OF_LIFE = 0.9;

let renewing = null;

/** The signed-in player, or undefined. */
export const me = () => load("session")?.player;

/** The sign-ins that are not in use, the latest first. */
export const otherSessions = () =>
  load("other-sessions") ?? [load("former-session")].filter(Boolean);

/** Starts to use a new sign-in, and keeps the one that it displaces. */
export function displaceSession(signIn) {
  use({ ...tokensOf(signIn), tournamentId: signIn.tournamentId });
}

export function keepPlayer(player) {
  save("session", { ...load("session"), player });
}

/** Goes back to one of the other sign-ins, unless another tab just has. */
export function switchTo({ refreshToken }) {
  const chosen = otherSessions().find((other) => other.refreshToken === refreshToken);
  if (chosen) use(chosen);
}

/** A guest's tokens are the only way back in, so those in use are put by and never overwritten. */
function use(session) {
  const others = [load("session"), ...otherSessions()].filter(Boolean);
  save("other-sessions", others);
  save("session", session);
  const rest = others.filter((other) => other.refreshToken !== session?.refreshToken);
  save("other-sessions", rest);
}

function tokensOf({ player, accessToken, refreshToken, expiresInSeconds }) {
  const renewTimeMs = Date.now() + expiresInSeconds * 1000 * RENEW_AFTER_SHARE_OF_LIFE;
  return { player, accessToken, refreshToken, renewTimeMs };
}

export async function accessToken() {
  const session = load("session");
  if (session && session.renewTimeMs < Date.now()) await renew(session.accessToken);
  return load("session")?.accessToken;
}

/** Replaces a token that no longer works, or signs out if the server doesn't know us. */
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
    if (stillCurrent()) save("session", { ...session, ...tokensOf(tokens) });
  } catch (error) {
    if (error.code !== "unauthenticated") throw error;
    // Another server may be answering at this address for now, so the sign-in is only put by.
    if (stillCurrent()) use(null);
  }
}
