// The page's one client of the server that it came from.
import { Client } from "../vendor/brewhouse.js";
import { storage } from "./shell/preferences.js";
import { redraw } from "./shell/screen.js";

export const client = await Client.open({
  baseUrl: new URL(".", location.href).href,
  storage,
  locks: navigator.locks,
  // Somebody is waiting at a button, and would rather be told.
  retryMs: 10_000,
});

client.connection.subscribe(redraw);
client.signIns.subscribe(redraw);
for (const change of ["offline", "online"]) {
  addEventListener(change, () => {
    client.reconnect();
    redraw();
  });
}

/** Options for a call that keeps trying until the signal aborts, as when its page is left. */
export const until = (signal) => ({ signal, retryMs: Infinity });

/** Reads a stream to its end, and draws the page after each message. */
export async function follow(stream, hear) {
  for await (const message of stream) {
    hear(message);
    redraw();
  }
}
