// React Native's AbortSignal has no `any`, `timeout`, `reason` or `throwIfAborted`.
import { cancelled } from "./errors.js";

export type Signal = AbortSignal | undefined;

/** Calls `listener` when the signal aborts, or now if it has. Returns the way to stop listening. */
export function onAbort(signal: Signal, listener: () => void): () => void {
  if (signal?.aborted) listener();
  signal?.addEventListener("abort", listener);
  return () => signal?.removeEventListener("abort", listener);
}

/** A controller that aborts with the signal. Abort it when done, so that it lets go. */
export function linkedTo(signal: Signal): AbortController {
  const controller = new AbortController();
  const stopListening = onAbort(signal, () => controller.abort());
  onAbort(controller.signal, stopListening);
  return controller;
}

/** Stops waiting for shared work when the signal aborts, and leaves that work running. */
export function unlessAborted<T>(work: Promise<T>, signal: Signal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stopListening = onAbort(signal, () => reject(cancelled()));
    work.then(resolve, reject).finally(stopListening);
  });
}

/** Waits that long, or until the signal aborts. */
export async function pause(ms: number, signal: Signal): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const passed = new Promise((resolve) => (timer = setTimeout(resolve, ms)));
  await unlessAborted(passed, signal).catch(() => clearTimeout(timer));
}
