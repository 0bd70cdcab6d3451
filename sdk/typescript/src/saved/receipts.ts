import { type JsonObject, toJson } from "@bufbuild/protobuf";
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { type Game, type Receipt, ReceiptSchema } from "../gen/api.js";
import type { RandomBytes } from "../random.js";
import type { Saved } from "./saved.js";

const ENTROPY_BYTES = 32;

/** As the API's JSON spells them. */
interface Kept {
  sent?: { entropy: string; seedCommitment: string };
  joining?: JsonObject;
  latest?: JsonObject;
}

/** A player's proof for each game: what they joined with, and what the server signed. */
export class Receipts {
  /** @internal */
  constructor(
    private readonly saved: Saved,
    private readonly randomBytes: RandomBytes,
  ) {}

  /** The file that `brewhouse verify --receipt` reads, or "" if this device has no receipt. */
  async file(gameId: string): Promise<string> {
    const { sent, joining, latest } = await this.#kept(gameId);
    return [{ receipt: joining, ...sent }, { receipt: latest }]
      .filter((line) => line.receipt)
      .map((line) => `${JSON.stringify({ formatVersion: 1, ...line })}\n`)
      .join("");
  }

  /** @internal What to join with. It is saved first, so that a reload sends the same again. */
  async offer({ id, seedCommitment }: Game) {
    let sent = {
      entropy: base64Encode(this.randomBytes(ENTROPY_BYTES)),
      seedCommitment: base64Encode(seedCommitment),
    };
    await this.#keep(id, (kept) => ({ sent: (sent = kept.sent ?? sent) }));
    return {
      entropy: base64Decode(sent.entropy),
      seedCommitment: base64Decode(sent.seedCommitment),
    };
  }

  /** @internal Whether this device began to join a game, and never heard the answer. */
  async joinIsUnanswered(gameId: string): Promise<boolean> {
    const { sent, joining } = await this.#kept(gameId);
    return Boolean(sent && !joining);
  }

  /** @internal */
  keepJoining(receipt: Receipt): Promise<unknown> {
    return this.#keep(receipt.gameId, () => ({ joining: spelled(receipt) }));
  }

  /** @internal */
  keepLatest(receipt: Receipt): Promise<unknown> {
    return this.#keep(receipt.gameId, ({ latest }) =>
      receipt.version > Number(latest?.version ?? 0) ? { latest: spelled(receipt) } : {},
    );
  }

  async #kept(gameId: string): Promise<Kept> {
    return (await this.saved.load<Kept>(`receipts.${gameId}`)) ?? {};
  }

  #keep(gameId: string, more: (kept: Kept) => Kept): Promise<unknown> {
    return this.saved.update<Kept>(`receipts.${gameId}`, (kept = {}) => ({
      ...kept,
      ...more(kept),
    }));
  }
}

const spelled = (receipt: Receipt) => toJson(ReceiptSchema, receipt) as JsonObject;
