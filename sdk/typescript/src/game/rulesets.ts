import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import type { CallOptions } from "../calls/caller.js";
import type { Services } from "../calls/services.js";
import { type Ruleset, RulesetSchema } from "../gen/api.js";
import type { Saved } from "../saved/saved.js";

/** The reply for a hash never changes, so it is kept for good. */
export class Rulesets {
  readonly #byName = new Map<string, Ruleset>();

  constructor(
    private readonly calls: Services["game"],
    private readonly saved: Saved,
  ) {}

  async get(hash: Uint8Array, options?: CallOptions): Promise<Ruleset> {
    const name = `rulesets.${base64Encode(hash, "url")}`;
    let ruleset = this.#byName.get(name) ?? (await this.#stored(name));
    if (!ruleset) {
      ruleset = (await this.calls.getRuleset({ hash }, options)).ruleset!;
      const text = base64Encode(toBinary(RulesetSchema, ruleset));
      await this.saved.update(name, () => text);
    }
    this.#byName.set(name, ruleset);
    return ruleset;
  }

  async #stored(name: string): Promise<Ruleset | undefined> {
    const text = await this.saved.load<string>(name);
    try {
      return text ? fromBinary(RulesetSchema, base64Decode(text)) : undefined;
    } catch {
      return undefined;
    }
  }
}
