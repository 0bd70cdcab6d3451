// Holds a server to one history of a game. Whatever it has said of the log is a sighting. One that
// the log does not bear out may be a race, a restore or a lie, and a fresh copy of the log tells which.
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { Code } from "@connectrpc/connect";
import type { CallOptions } from "../calls/caller.js";
import type { Services } from "../calls/services.js";
import { CallError } from "../errors.js";
import type { Entry, Receipt, Signature } from "../gen/api.js";
import { lineOf, type Proof, receiptIn, type Receipts } from "../saved/receipts.js";
import { BrokenLog, CheckedLog } from "./checked-log.js";
import { sameBytes } from "./hashes.js";
import type { Keyring } from "./keyring.js";
import type { Ask } from "./questions.js";
import { keyOf, receiptIsSigned, sealIsSigned } from "./signatures.js";

interface Sighting {
  version: number;
  hash: Uint8Array;
  /** Those that were known then, and so can't excuse its loss. */
  restores?: readonly string[];
  receipt?: Receipt;
}

export interface WitnessParts {
  calls: Services["game"];
  keyring: Keyring;
  receipts: Receipts;
  ask: Ask;
  options: CallOptions;
}

export const headOf = ({ version, hash, restores }: CheckedLog) => ({
  version,
  hash: base64Encode(hash),
  restores,
});

export class Witness {
  log: CheckedLog;
  #earlier: CheckedLog;
  #unsettled: Sighting[] = [];

  constructor(
    private readonly parts: WitnessParts,
    readonly gameId: string,
    readonly seat: number,
  ) {
    this.log = this.#earlier = new CheckedLog(gameId);
  }

  /** Whether the log has all that has been seen of it. */
  get isLevel(): boolean {
    this.#unsettled = this.#unsettled.filter((one) => !this.log.has(one));
    return !this.#unsettled.length;
  }

  keep(more: (proof: Proof) => Proof): Promise<Proof> {
    return this.parts.receipts.keep(this.gameId, this.seat, more);
  }

  /** Takes in what this device kept on an earlier visit. */
  recall({ head, lines = [] }: Proof): void {
    if (head) this.note({ ...head, hash: base64Decode(head.hash) });
    for (const line of lines) this.note({ ...receiptIn(line), restores: head?.restores });
  }

  note({ version, hash, restores, receipt }: Sighting): void {
    if (version && hash.length) this.#unsettled.push({ version, hash, restores, receipt });
  }

  async take(entry: Entry): Promise<void> {
    await this.#add(this.log, entry);
    if (!this.log.isOver) return;
    const signed = sealIsSigned(await this.#keysFor(entry.seal), this.gameId, entry);
    if (!signed) await this.#unsigned(entry.seal, "The game's last entry");
  }

  startAgain(): void {
    this.note(this.log);
    [this.#earlier, this.log] = [this.log, new CheckedLog(this.gameId)];
  }

  /** `isWhole` means that the server has just said that the log has no more. */
  async check(isWhole: boolean): Promise<void> {
    if (this.isLevel) return;
    if (isWhole || this.#unsettled.some((one) => one.version <= this.log.version)) {
      await this.#judge([]);
      if (this.log.isOver && !this.log.restores.length && !this.isLevel) {
        await this.soundAlarm("The server said that it had restored this game, but has not.", []);
      }
    }
  }

  /** For an entry of the log. Undefined if a restore has just lost it. */
  async receiptFor(version: number): Promise<Receipt | undefined> {
    const ours = { version, hash: this.log.hashes[version - 1]!, restores: this.log.restores };
    const receipt = await this.#fetchReceipt(version);
    if (receipt) await this.noteReceipt(receipt);
    if (receipt?.version === version && sameBytes(receipt.hash, ours.hash)) return receipt;
    await this.#judge([ours]);
    return undefined;
  }

  async noteReceipt(receipt: Receipt | undefined): Promise<void> {
    if (receipt?.gameId !== this.gameId) {
      return this.soundAlarm("The server gave a receipt for another game.", [receipt]);
    }
    const signed = receiptIsSigned(await this.#keysFor(receipt.signature), receipt);
    if (!signed) await this.#unsigned(receipt.signature, "A receipt");
    this.note({ ...receipt, receipt });
  }

  async changedAt(version: number, evidence: (Receipt | undefined)[] = []): Promise<never> {
    const theirs = await this.#fetchReceipt(version, { retryMs: 0 }).catch(() => undefined);
    const sentence = `The server changed this game at version ${version}.`;
    return this.soundAlarm(sentence, [...evidence, theirs]);
  }

  /** Every receipt stays, and those that are at odds with them are added. */
  async soundAlarm(sentence: string, evidence: (Receipt | undefined)[], reason = "GAME_CHANGED"): Promise<never> {
    const { gameId } = this;
    await this.keep(({ lines = [], undone = [] }) => {
      const held = new Set(lines.map((line) => JSON.stringify(line.receipt)));
      const against = [...evidence, ...(reason === "GAME_CHANGED" ? undone.map(receiptIn) : [])];
      const added = against.flatMap((receipt) => (receipt ? [{ ...lineOf(receipt), late: true }] : []));
      return { lines: [...lines, ...added.filter((one) => !held.has(JSON.stringify(one.receipt)))] };
    });
    await this.parts.receipts.changeAlarms((alarms) => [
      ...alarms.filter((alarm) => alarm.gameId !== gameId),
      { gameId, sentence },
    ]);
    throw new CallError(Code.DataLoss, sentence, { reason });
  }

  async #judge(more: Sighting[]): Promise<void> {
    const { version, hash, restores } = this.log;
    const sightings: Sighting[] = [...this.#unsettled, ...more, { version, hash, restores }];
    const fresh = await this.#fetchLog();
    this.#unsettled = this.#unsettled.filter((one) => !sightings.includes(one));
    const isExcused = (one: Sighting) =>
      one.version > 1 && fresh.restores.some((mark) => !one.restores?.includes(mark));
    const lies = sightings.filter((one) => !fresh.has(one) && !isExcused(one));
    if (lies.length) {
      const differing = [this.#earlier, this.log].map(
        (old) => 1 + old.hashes.findIndex((head, index) => !sameBytes(fresh.hashes[index], head)),
      );
      const first = Math.min(...lies.map((one) => one.version), ...differing.filter(Boolean));
      await this.changedAt(first, lies.map((one) => one.receipt));
    }
    if (fresh.restores.length) {
      await this.keep(({ lines = [], undone = [] }) => ({
        // So that a later visit, too, holds the server to the restore that excused it.
        head: headOf(fresh),
        lines: lines.filter((line) => fresh.has(receiptIn(line))),
        undone: [...undone, ...lines.filter((line) => !fresh.has(receiptIn(line)))],
      }));
    }
    // The stream must still come to agree with the copy.
    this.note(fresh);
  }

  async #fetchLog(): Promise<CheckedLog> {
    const log = new CheckedLog(this.gameId);
    const request = { gameId: this.gameId, pageSize: 1000, includePayload: true };
    for await (const page of this.parts.calls.listEntries.pages(request, this.parts.options)) {
      for (const entry of page.entries) await this.#add(log, entry);
    }
    return log;
  }

  async #add(log: CheckedLog, entry: Entry): Promise<void> {
    try {
      log.add(entry);
    } catch (error) {
      if (!(error instanceof BrokenLog)) throw error;
      await this.changedAt(log.version + 1);
    }
  }

  async #fetchReceipt(version: number, more?: CallOptions): Promise<Receipt | undefined> {
    const { calls, options } = this.parts;
    try {
      return (await calls.getReceipt({ gameId: this.gameId, version }, { ...options, ...more })).receipt;
    } catch (error) {
      if ((error as CallError).reason !== "NO_SUCH_VERSION") throw error;
      return undefined;
    }
  }

  #keysFor(signature: Signature | undefined) {
    return this.parts.keyring.keptFor(signature, this.parts.ask, this.parts.options);
  }

  async #unsigned(signature: Signature | undefined, what: string): Promise<never> {
    return keyOf(await this.parts.keyring.kept(), signature)
      ? this.soundAlarm(`${what} has a false signature.`, [])
      : this.soundAlarm(`${what} is signed by a key that you don't trust.`, [], "UNKNOWN_KEY");
  }
}
