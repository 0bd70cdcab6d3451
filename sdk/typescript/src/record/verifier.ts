// Checks all of a record that needs no rule: hashes, signatures, the commitment, pledges and draws.
import { equals, fromJson, type JsonValue } from "@bufbuild/protobuf";
import { BrokenLog, CheckedLog, decoded } from "../fairness/checked-log.js";
import { ambiguityIn } from "../fairness/encoding.js";
import { bytesToHex, LATEST_FORMAT, sameBytes, sha256, utf8ToBytes } from "../fairness/hashes.js";
import { keyOf, receiptIsSigned, sealIsSigned, vouchedFor } from "../fairness/signatures.js";
import { isNotTheBuiltIn } from "../fairness/terms.js";
import { type Entry, type EntryContent, EntryContentSchema, type PublicKey } from "../gen/api.js";
import { type Cards, Dealer } from "./dealer.js";
import { FileError, type GameRecord, type KeptReceipt } from "./files.js";
import { claimsOf, type Report, sentenceOf, type Verdict } from "./report.js";

const LATEST_RULES = 1;

export interface Evidence {
  /** If there are any, a record is sound only if they, or keys that they vouch for, sealed it. */
  keys?: readonly PublicKey[];
  receipts?: readonly KeptReceipt[];
}

type Finding = Partial<Report> & { verdict: Verdict };

/** One report for each record. Throws FileError if only a later release could judge one. */
export function verifyRecords(records: GameRecord[], { keys = [], receipts = [] }: Evidence = {}): Report[] {
  const ids = new Set(records.map((record) => record.gameId));
  const strays = receipts.filter((kept) => !ids.has(kept.receipt.gameId));
  const firsts = new Map<string, NonNullable<Report["seal"]>>();
  return records.map((record) => {
    const { gameId } = record;
    const own = receipts.filter((kept) => kept.receipt.gameId === gameId);
    let finding = new Audit(record, keys, own, strays).run();
    if (finding.seal) {
      const first = firsts.get(gameId) ?? finding.seal;
      firsts.set(gameId, first);
      const problem = `It has two histories, sealed by keys ${first.keyId} and ${finding.seal.keyId}.`;
      if (first.hash !== finding.seal.hash) finding = { verdict: "unsound", problem };
      else if (receipts.length && strays.length === receipts.length) {
        finding = { verdict: "unmatched_receipts", problem: "None of the receipts is for this game." };
      }
    }
    const report = { gameId, chance: "unproven" as const, proven: [], unproven: [], ...finding };
    return { ...report, sentence: sentenceOf(report) };
  });
}

class Audit {
  readonly #log: CheckedLog;
  readonly #known: PublicKey[];
  readonly #trusted: PublicKey[];
  /** What could not be checked. It is told only if nothing turns out to be wrong. */
  readonly #doubts: Finding[] = [];
  #seed: Uint8Array | undefined;
  #cards: Cards | undefined;
  #dealer: Dealer | undefined;

  constructor(
    private readonly record: GameRecord,
    private readonly pinned: readonly PublicKey[],
    private readonly receipts: KeptReceipt[],
    private readonly strays: KeptReceipt[],
  ) {
    this.#log = new CheckedLog(record.gameId);
    this.#known = [...pinned, ...record.keys];
    const sealer = keyOf(record.keys, this.#last?.seal);
    // Anyone can add a key to the header, so being listed there makes none the server's.
    this.#trusted = pinned.length ? vouchedFor(pinned, record.keys) : sealer ? [sealer] : [];
  }

  get #last(): Entry | undefined {
    return this.record.entries[this.record.entries.length - 1]?.entry;
  }

  run(): Finding {
    const log = this.#log;
    for (const [index, { entry, readable }] of this.record.entries.entries()) {
      try {
        this.#check(entry, readable);
      } catch (error) {
        if (!(error instanceof BrokenLog)) throw error;
        return { verdict: "unsound", problem: error.message, badVersion: index + 1 };
      }
    }
    if (this.record.damage) return { verdict: "unreadable", problem: this.record.damage };
    if (this.#doubts[0]) return this.#doubts[0];
    if (!log.isOver) return { verdict: "unfinished" };
    const { rulesetHash, settings } = log.create;
    return {
      verdict: "sound",
      seal: { keyId: this.#last!.seal!.keyId, hash: bytesToHex(log.hash) },
      notTheBuiltIn: [settings?.ruleset ?? "", this.#cards!.name].find((name) => isNotTheBuiltIn(name, rulesetHash)),
      ...(this.record.correction && { correction: this.record.correction }),
      ...claimsOf(log, this.receipts, this.#dealer?.draws ?? 0, this.pinned.length > 0),
    };
  }

  #check(entry: Entry, readable: JsonValue | undefined): void {
    const log = this.#log;
    const content = log.add(entry);
    if (entry.version === 1) this.#open();
    const ambiguity = ambiguityIn(entry.payload);
    if (ambiguity === "twice") throw new BrokenLog("Its payload gives a field twice.");
    if (ambiguity) throw new BrokenLog("Its payload holds a field that its format does not have.");
    if (!reads(readable, content)) throw new BrokenLog("Its readable text disagrees with its payload.");
    if (this.#seed && content.events.length) {
      const entropy = log.seats.map((seat) => seat.entropy);
      this.#dealer ??= new Dealer(this.#cards!, this.#seed, entropy, log.create.firstSeat);
      const action = content.command.case === "action" ? content.command.value : undefined;
      for (const event of content.events) this.#dealer.see(event, action);
    }
    if (content.result) this.#checkEnd(entry, content.result.seed);
    else if (entry.seal) throw new BrokenLog("It is sealed, though the game does not end here.");
    for (const kept of this.receipts) {
      const { version } = kept.receipt;
      if (version === entry.version || (log.isOver && version > entry.version)) this.#weigh(kept, content);
    }
  }

  #open(): void {
    const { formatVersion, rulesVersion, rulesetHash, seedCommitment, sandbox } = this.#log.create;
    if (formatVersion > LATEST_FORMAT || rulesVersion > LATEST_RULES) {
      throw new FileError("A later release made this game. Get a newer verifier to check it.");
    }
    if (!sameBytes(sha256(utf8ToBytes(this.record.ruleset)), rulesetHash)) {
      throw new BrokenLog("The header's ruleset is not the one that the game was made with.");
    }
    this.#cards = cardsIn(this.record.ruleset);
    // With a false seed every draw would look wrong, and the blame would fall too early.
    const seed = seedIn(this.#last!);
    if (seed && sameBytes(sha256(seed), seedCommitment)) this.#seed = seed;
    if (!sandbox && this.strays.some((kept) => sameBytes(kept.seedCommitment, seedCommitment))) {
      const problem = "You joined with this game's commitment, but your receipt for that names another game.";
      this.#doubts.push({ verdict: "unmatched_receipts", problem });
    }
  }

  #checkEnd(entry: Entry, seed: Uint8Array): void {
    const { seal } = entry;
    const { sandbox, seedCommitment } = this.#log.create;
    if (!sameBytes(sha256(seed), seedCommitment)) {
      throw new BrokenLog("The revealed seed is not the one that version 1 committed to.");
    }
    if (sandbox ? seed.length < 1 || seed.length > 64 : seed.length !== 32) {
      throw new BrokenLog(`The seed has ${seed.length} bytes, and should have 32.`);
    }
    if (!seal) throw new BrokenLog("The game ends here, but the server's seal is missing.");
    if (keyOf(this.#known, seal) && !sealIsSigned(this.#known, this.record.gameId, entry)) {
      throw new BrokenLog("The seal is not a sound key's signature of this log.");
    }
    if (keyOf(this.#trusted, seal)) return;
    const problem = `It is sealed by key ${seal.keyId.slice(0, 16)}, which nothing that you trust vouches for.`;
    this.#doubts.push({ verdict: "unknown_key", problem });
  }

  /** A conflict is the server's fault only if a key that is known to be its own signed. */
  #weigh(kept: KeptReceipt, content: EntryContent): void {
    const { receipt } = kept;
    const whose = `The receipt for version ${receipt.version}`;
    const conflict = this.#conflict(kept, content);
    const isListed = keyOf(this.#known, receipt.signature);
    if (isListed && !receiptIsSigned(this.#known, receipt)) {
      this.#doubts.push({ verdict: "unreadable", problem: `${whose} is damaged: its signature does not match.` });
    } else if (conflict && keyOf(this.#trusted, receipt.signature)) {
      throw new BrokenLog(conflict);
    } else if (conflict) {
      const key = receipt.signature?.keyId.slice(0, 16);
      const problem = `${whose} does not match, but nothing shows that its key, ${key}, is the server's.`;
      this.#doubts.push({ verdict: "unmatched_receipts", problem });
    } else if (!isListed) {
      this.#doubts.push({ verdict: "unknown_key", problem: `${whose} is signed by an unknown key.` });
    }
  }

  #conflict({ receipt, entropy, seedCommitment }: KeptReceipt, content: EntryContent): string {
    if (!this.#log.has(receipt)) return "The server signed your receipt for another history.";
    if (seedCommitment.length && !sameBytes(seedCommitment, this.#log.create.seedCommitment)) {
      return "The commitment in the log is not the one that you were shown.";
    }
    if (!entropy.length || content.command.case !== "join") return "";
    const isLogged = this.record.entries.some(({ entry }) => sameBytes(entropyIn(entry), entropy));
    return isLogged ? "" : "The entropy in the log is not the entropy that you sent.";
  }
}

function reads(readable: JsonValue | undefined, content: EntryContent): boolean {
  return attempt(() => equals(EntryContentSchema, fromJson(EntryContentSchema, readable!), content)) ?? false;
}

const seedIn = (entry: Entry) => attempt(() => decoded(entry.payload).result?.seed);

function entropyIn(entry: Entry): Uint8Array | undefined {
  const command = attempt(() => decoded(entry.payload).command);
  return command?.case === "join" ? command.value.entropy : undefined;
}

function cardsIn(document: string): Cards {
  const cards = attempt(() => JSON.parse(document) as Cards | null);
  const lists = [cards?.forests, cards?.potions, cards?.creatures];
  if (cards?.numbers && lists.every((list) => Array.isArray(list) && list.every(Boolean))) return cards;
  throw new FileError("Its ruleset can't be read.");
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
