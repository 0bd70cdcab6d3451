// Joining a game with entropy of our own, and keeping the proof of it.
import { randomBytes } from "./bytes.js";
import { call } from "./calls.js";
import { load, save } from "./saved.js";

const ENTROPY_BYTES = 32;

const kept = (gameId) => load(`receipts.${gameId}`) ?? {};
const keep = (gameId, more) => save(`receipts.${gameId}`, { ...kept(gameId), ...more });

/** Takes our seat. What we send is saved first, so that a reload sends the same again. */
export async function joinGame({ id: gameId, seedCommitment }, signal) {
  const sent = kept(gameId).sent ?? { entropy: randomBytes(ENTROPY_BYTES), seedCommitment };
  keep(gameId, { sent });
  const { receipt } = await call("GameService/JoinGame", { gameId, ...sent }, signal);
  keep(gameId, { joining: receipt });
}

/** Whether this browser began to join a game, and never heard the answer. */
export const joinIsUnanswered = (gameId) => Boolean(kept(gameId).sent && !kept(gameId).joining);

export async function keepLatestReceipt(gameId) {
  const { receipt } = await call("GameService/GetReceipt", { gameId });
  if (receipt.version > (kept(gameId).latest?.version ?? 0)) keep(gameId, { latest: receipt });
}

/** The file that `brewhouse verify --receipt` reads, or "" if this browser has no receipt. */
export function receiptsFile(gameId) {
  const { sent, joining, latest } = kept(gameId);
  return [{ receipt: joining, ...sent }, { receipt: latest }]
    .filter((line) => line.receipt)
    .map((line) => `${JSON.stringify({ formatVersion: 1, ...line })}\n`)
    .join("");
}
