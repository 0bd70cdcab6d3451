import { fromJson, type JsonValue, toJson } from "@bufbuild/protobuf";
import type { CallOptions } from "../calls/caller.js";
import type { Services } from "../calls/services.js";
import { type PublicKey, PublicKeySchema, type Signature } from "../gen/api.js";
import type { Saved } from "../saved/saved.js";
import type { Ask } from "./questions.js";
import { idOf, keyOf, vouchedFor } from "./signatures.js";

const STRANGER =
  "The server signs with a key that none of its earlier ones vouches for. That is so if it has " +
  "been set up afresh, or if somebody else has taken its place. Trust it?";

/** The server's keys. It only grows, so that a server can't disown a receipt by dropping its key. */
export class Keyring {
  constructor(
    private readonly calls: Services["game"],
    private readonly saved: Saved,
  ) {}

  async kept(options?: CallOptions): Promise<PublicKey[]> {
    const keys = await this.#saved();
    return keys.length ? keys : this.#keep(await this.#listed(options));
  }

  /** With the signature's key too, if a kept one vouches for it, or else the player does. */
  async keptFor(signature: Signature | undefined, ask: Ask, options?: CallOptions) {
    const kept = await this.kept(options);
    if (keyOf(kept, signature)) return kept;
    const listed = await this.#listed(options);
    const keys = await this.#keep(vouchedFor(kept, listed));
    const stranger = !keyOf(keys, signature) && keyOf(listed, signature);
    const trusted = stranger && (await ask({ topic: "NEW_KEY", sentence: STRANGER }));
    return trusted ? this.#keep([stranger]) : keys;
  }

  async #listed(options?: CallOptions): Promise<PublicKey[]> {
    return (await this.calls.listKeys({}, options)).keys.filter((key) => !key.revoked);
  }

  async #saved(): Promise<PublicKey[]> {
    const byId = (await this.saved.load<Record<string, JsonValue>>("keys")) ?? {};
    const options = { ignoreUnknownFields: true };
    return Object.values(byId).map((key) => fromJson(PublicKeySchema, key, options));
  }

  async #keep(keys: PublicKey[]): Promise<PublicKey[]> {
    const added = Object.fromEntries(keys.map((key) => [idOf(key), toJson(PublicKeySchema, key)]));
    await this.saved.update<object>("keys", (kept) => ({ ...added, ...kept }));
    return this.#saved();
  }
}
