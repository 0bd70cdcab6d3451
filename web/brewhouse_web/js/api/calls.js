// Calls and streams that outlast a dropped network, a restart and an expired token.
import { redraw } from "../shell/screen.js";
import { accessToken, renew } from "./session.js";
import { receive, send } from "./transport.js";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 3000;
const ATTEMPTS_WITHOUT_A_SIGNAL = 6;
// The server sends a heartbeat at least every 20 seconds.
const LONGEST_SILENCE_MS = 30_000;

const struggling = new Set();
let openStreams = 0;

/** "reconnecting", "live" while a stream is open, or else "idle". */
export const connectionState = () =>
  struggling.size ? "reconnecting" : openStreams ? "live" : "idle";

/** Makes a call that is safe to repeat. With a signal, it keeps trying until that aborts. */
export async function call(method, request = {}, signal = null) {
  const self = Symbol(method);
  try {
    for (let attempt = 0; ; attempt += 1) {
      signal?.throwIfAborted();
      try {
        const reply = await signed((token) => send(method, request, token));
        signal?.throwIfAborted();
        return reply;
      } catch (error) {
        if (!error.passing || (!signal && attempt >= ATTEMPTS_WITHOUT_A_SIGNAL)) throw error;
        await struggle(self, attempt);
      }
    }
  } finally {
    recover(self);
  }
}

/** Reads a stream to its end, or until the signal aborts. `request()` says where to resume. */
export async function follow(method, request, onMessage, signal) {
  const self = Symbol(method);
  let attempt = 0;
  const heard = (message) => {
    attempt = 0;
    recover(self);
    onMessage(message);
    redraw();
  };
  try {
    while (!signal.aborted) {
      try {
        return await signed((token) => listen(method, request(), token, heard, signal));
      } catch (error) {
        if (signal.aborted) return;
        const curable = error.code === "resource_exhausted" || error.reason === "TOKEN_EXPIRED";
        if (!error.passing && !curable) throw error;
        await struggle(self, attempt++);
      }
    }
  } finally {
    recover(self);
  }
}

/** Every item of a paged list. */
export async function listAll(method, request, field, signal) {
  const items = [];
  let pageToken = "";
  do {
    const page = await call(method, { ...request, pageToken }, signal);
    items.push(...(page[field] ?? []));
    pageToken = page.nextPageToken;
  } while (pageToken);
  return items;
}

async function signed(use) {
  const token = await accessToken();
  try {
    return await use(token);
  } catch (error) {
    if (!token || !error.reason?.startsWith("TOKEN_")) throw error;
    await renew(token);
    return use(await accessToken());
  }
}

async function listen(method, request, token, onMessage, signal) {
  const line = new AbortController();
  const hangUp = () => line.abort();
  const until = { signal: line.signal };
  let heardMs = Date.now();
  // Timers stop while a device sleeps, so silence is measured by the wall clock.
  const watchdog = setInterval(() => Date.now() - heardMs > LONGEST_SILENCE_MS && hangUp(), 1000);
  signal.addEventListener("abort", hangUp, until);
  addEventListener("offline", hangUp, until);
  addEventListener("online", hangUp, until);
  openStreams += 1;
  try {
    signal.throwIfAborted();
    for await (const message of receive(method, request, token, line.signal)) {
      if (signal.aborted) return;
      heardMs = Date.now();
      onMessage(message);
    }
  } finally {
    openStreams -= 1;
    clearInterval(watchdog);
    hangUp();
    redraw();
  }
}

function struggle(who, attempt) {
  struggling.add(who);
  redraw();
  const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** attempt, LONGEST_PAUSE_MS);
  // The jitter keeps a restarted server from meeting all its clients at once.
  return new Promise((resolve) => setTimeout(resolve, pauseMs * (0.5 + Math.random() / 2)));
}

function recover(who) {
  if (struggling.delete(who)) redraw();
}
