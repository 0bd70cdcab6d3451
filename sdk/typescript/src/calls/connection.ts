import { Observable } from "../observable.js";

/** "reconnecting" while a call or a stream is being tried again, or else "live" if one is open. */
export type ConnectionState = "idle" | "live" | "reconnecting";

/** How the client's calls are faring. */
export class Connection extends Observable {
  readonly #states = new Map<object, ConnectionState>();
  #state: ConnectionState = "idle";
  #transport: "socket" | "http" | undefined;

  get state(): ConnectionState {
    return this.#state;
  }

  /** What carried the latest answer. */
  get transport(): "socket" | "http" | undefined {
    return this.#transport;
  }

  /** @internal */
  report(call: object, state: ConnectionState, transport = this.#transport): void {
    if (state === (this.#states.get(call) ?? "idle") && transport === this.#transport) return;
    if (state === "idle") this.#states.delete(call);
    else this.#states.set(call, state);
    const all = [...this.#states.values()];
    const overall = all.includes("reconnecting") ? "reconnecting" : all.length ? "live" : "idle";
    if (overall === this.#state && transport === this.#transport) return;
    this.#state = overall;
    this.#transport = transport;
    this.changed();
  }
}
