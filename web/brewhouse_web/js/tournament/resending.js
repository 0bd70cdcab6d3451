// Makes a request count once, however often it is sent before an answer comes, even across a reload.
import { base64Encode, Code } from "../../vendor/brewhouse.js";
import { tabMemory } from "../shell/preferences.js";

const NO_ANSWER = [Code.Canceled, Code.Unavailable, Code.DeadlineExceeded];

/** By what it asks for, the id of each request that may or may not have arrived. */
const unanswered = tabMemory("unanswered", {});

export const asText = (value) => JSON.stringify(value, (_, each) => (typeof each === "bigint" ? `${each}` : each));

/** Calls `send(requestId, isResent)`. Requests that ask for the same `what` share an id until one is answered. */
export async function sendOnce(what, send) {
  const key = asText(what);
  const earlier = unanswered.get()[key];
  const requestId = earlier ?? base64Encode(crypto.getRandomValues(new Uint8Array(18)), "url");
  const note = (id) => unanswered.set({ ...unanswered.get(), [key]: id });
  note(requestId);
  try {
    const reply = await send(requestId, Boolean(earlier));
    note(undefined);
    return reply;
  } catch (error) {
    if (!NO_ANSWER.includes(error.code)) note(undefined);
    throw error;
  }
}
