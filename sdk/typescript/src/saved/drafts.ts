import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { type Action, ActionSchema, type Game } from "../gen/api.js";
import type { Saved } from "./saved.js";

interface Kept {
  version: number;
  hash: string;
  /** In protobuf, which keeps a kind of action that this release doesn't know. */
  actions: string[];
  requestId?: string;
}

export interface Choices {
  actions: Action[];
  /** Set once they have been submitted. */
  requestId?: string;
}

/** Where the draft that starts from one view is kept. A seat has one at a time. */
export class SavedDraft {
  readonly #name: string;

  constructor(
    private readonly saved: Saved,
    private readonly start: Game,
  ) {
    this.#name = `drafts.${start.id}.${start.yourSeat}`;
  }

  async load(): Promise<Choices> {
    const kept = await this.saved.load<Kept>(this.#name);
    if (kept?.hash !== base64Encode(this.start.hash)) return { actions: [] };
    try {
      const actions = kept.actions.map((one) => fromBinary(ActionSchema, base64Decode(one)));
      return { actions, requestId: kept.requestId };
    } catch {
      return { actions: [] };
    }
  }

  save({ actions, requestId }: Choices): Promise<unknown> {
    return this.saved.update<Kept>(this.#name, () => ({
      version: this.start.version,
      hash: base64Encode(this.start.hash),
      actions: actions.map((one) => base64Encode(toBinary(ActionSchema, one))),
      requestId,
    }));
  }

  /** A later one stays, since a tab that is further on may have saved it. */
  discardUpTo(version: number): Promise<unknown> {
    return this.saved.update<Kept>(this.#name, (kept) =>
      kept && kept.version > version ? kept : undefined,
    );
  }
}
