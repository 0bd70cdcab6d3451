import { fromJson, type JsonObject, toJson } from "@bufbuild/protobuf";
import { type Receipt, ReceiptSchema } from "../gen/api.js";
import { Observable } from "../observable.js";
import type { Saved } from "./saved.js";

/** A line of the file of receipts. Bytes are in base64, as the API's JSON spells them. */
export interface Line {
  receipt: JsonObject;
  entropy?: string;
  seedCommitment?: string;
  /** It may have come after the entropy was sent, so it can't show what was fixed before. */
  late?: boolean;
}

/** What this device keeps of one seat of one game. */
export interface Proof {
  sent?: { entropy: string; seedCommitment: string };
  /** Whether the entropy may have left this device. */
  revealed?: boolean;
  /** How far the log has been checked, and the restores that it had by then. */
  head?: { version: number; hash: string; restores: readonly string[] };
  lines?: Line[];
  /** Those of a history that a restore has undone. */
  undone?: Line[];
  /** The latest actions that were sent, by their request's digest. */
  requests?: [string, string[]][];
  resigned?: boolean;
}

/** The first release kept one of these for a game, whichever seat it was. */
interface FirstProof {
  sent?: Proof["sent"];
  joining?: JsonObject;
  latest?: JsonObject;
}

export interface Alarm {
  gameId: string;
  sentence: string;
}

export const lineOf = (receipt: Receipt, sent?: Proof["sent"]): Line => ({
  receipt: toJson(ReceiptSchema, receipt) as JsonObject,
  ...sent,
});

export const receiptIn = (line: Line) =>
  fromJson(ReceiptSchema, line.receipt, { ignoreUnknownFields: true });

/** A player's proof for each game, and the checks that have failed. */
export class Receipts extends Observable {
  #alarms: readonly Alarm[] = [];

  /** @internal */
  constructor(private readonly saved: Saved) {
    super();
  }

  /** The games in which the server was caught out, until each is dismissed. */
  get alarms(): readonly Alarm[] {
    return this.#alarms;
  }

  /** The file that `brewhouse verify --receipt` reads, or "" if this device has no receipt. */
  async file(gameId: string, which: "lines" | "undone" = "lines"): Promise<string> {
    return Object.values(await this.all(gameId))
      .flatMap((proof) => proof[which] ?? [])
      .map((line) => `${JSON.stringify({ formatVersion: 1, ...line })}\n`)
      .join("");
  }

  /** The receipts stay. */
  dismiss(gameId: string): Promise<void> {
    return this.changeAlarms((alarms) => alarms.filter((alarm) => alarm.gameId !== gameId));
  }

  /** @internal */
  async changeAlarms(change?: (alarms: readonly Alarm[]) => readonly Alarm[]): Promise<void> {
    if (change) await this.saved.update<readonly Alarm[]>("alarms", (old = []) => change(old));
    this.#alarms = (await this.saved.load<Alarm[]>("alarms")) ?? [];
    this.changed();
  }

  /** @internal By seat, since two accounts in one browser can sit in the same game. */
  async all(gameId: string, seat = 0): Promise<Record<number, Proof>> {
    const proofs = await this.saved.load<Record<number, Proof>>(`proofs.${gameId}`);
    const first = proofs ? undefined : await this.saved.load<FirstProof>(`receipts.${gameId}`);
    if (!first) return proofs ?? {};
    const lines = [{ receipt: first.joining, ...first.sent }, { receipt: first.latest }];
    const kept = lines.filter((line): line is Line => Boolean(line.receipt));
    return { [seat]: { sent: first.sent, revealed: Boolean(first.sent), lines: kept } };
  }

  /** @internal Other tabs keep the same proof, so `more` is given the latest. */
  async keep(gameId: string, seat: number, more: (proof: Proof) => Proof): Promise<Proof> {
    const before = await this.all(gameId, seat);
    let proof: Proof = {};
    await this.saved.update<Record<number, Proof>>(`proofs.${gameId}`, (proofs = before) => {
      proof = { ...proofs[seat], ...more(proofs[seat] ?? {}) };
      return { ...proofs, [seat]: proof };
    });
    return proof;
  }
}
