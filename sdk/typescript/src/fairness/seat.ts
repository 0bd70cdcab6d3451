// Takes a seat so that nobody can choose the dice, and watches what is done in its name.
import { toBinary } from "@bufbuild/protobuf";
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { Code } from "@connectrpc/connect";
import { CallError } from "../errors.js";
import { type Action, ActionSchema, Actor, type Entry, type Game } from "../gen/api.js";
import type { RandomBytes } from "../random.js";
import { lineOf, type Proof } from "../saved/receipts.js";
import type { LoggedSeat } from "./checked-log.js";
import { FIRST_FORMAT_WITH_PLEDGES, pledgeOf, requestDigest, sameBytes } from "./hashes.js";
import type { Question } from "./questions.js";
import { differences, type Terms } from "./terms.js";
import { headOf, Witness, type WitnessParts } from "./witness.js";

const ENTROPY_BYTES = 32;
const REMEMBERED_REQUESTS = 8;
// The log has moved on, and its next entry will say how.
const OVERTAKEN = ["GAME_OVER", "SEAT_LEFT", "ALREADY_PLEDGED", "ALREADY_JOINED", "PLEDGE_NOT_OPENED"];
const SLOW_PLEDGE =
  "To be able to prove that nobody chose the dice, you must come back on this device once the " +
  "others have joined. Do you want that?";

export interface SeatParts extends WitnessParts {
  randomBytes: RandomBytes;
  playerId: string | undefined;
  chosen: Terms | undefined;
  pledge: boolean | undefined;
}

const spelled = (action: Action) => base64Encode(toBinary(ActionSchema, action));

export class Seat {
  /** The versions of the entries in this player's name that this device did not ask for. */
  madeElsewhere: number[] = [];
  readonly witness: Witness;
  #sent: Proof["sent"];
  #knownUpTo = 0;
  #expected: string[] = [];
  #wantsPledge: boolean | undefined;

  static async begin(parts: SeatParts, gameId: string, number: number): Promise<Seat> {
    await parts.keyring.kept(parts.options);
    const seat = new Seat(parts, gameId, number);
    const proofs = await parts.receipts.all(gameId, number);
    // Another seat's too, or a server could escape its receipts by reseating the player.
    for (const proof of Object.values(proofs)) seat.witness.recall(proof);
    const { sent, head, lines = [] } = proofs[number] ?? {};
    const versions = lines.map((line) => Number(line.receipt.version));
    [seat.#sent, seat.#knownUpTo] = [sent, Math.max(head?.version ?? 0, ...versions)];
    return seat;
  }

  private constructor(
    private readonly parts: SeatParts,
    gameId: string,
    number: number,
  ) {
    this.witness = new Witness(parts, gameId, number);
    this.#wantsPledge = parts.pledge;
  }

  /** Whether the game waits for another device, which alone can join. */
  get isPledgedElsewhere(): boolean {
    const own = this.witness.log.seats[this.witness.seat];
    return Boolean(own?.isAwaited && own.pledge && !sameBytes(own.pledge, this.#pledge));
  }

  async intend(requestId: string, actions: Action[]): Promise<void> {
    const request: [string, string[]] = [base64Encode(requestDigest(requestId)), actions.map(spelled)];
    await this.witness.keep(({ requests = [] }) => ({
      requests: [...requests, request].slice(-REMEMBERED_REQUESTS),
    }));
  }

  async intendToResign(): Promise<void> {
    await this.witness.keep(() => ({ resigned: true }));
  }

  startAgain(): void {
    this.#knownUpTo = Math.max(this.#knownUpTo, this.witness.log.version);
    [this.#expected, this.madeElsewhere] = [[], []];
    this.witness.startAgain();
  }

  /** Checks a view, and the entries that lead to it. `isWhole` is as for `Witness.check`. */
  async check(game: Game, entries: readonly Entry[], isWhole: boolean): Promise<void> {
    const { witness } = this;
    const proof = (await this.parts.receipts.all(game.id, witness.seat))[witness.seat] ?? {};
    // Another tab may have begun to join.
    this.#sent ??= proof.sent;
    for (const entry of entries.slice(witness.log.version)) {
      await witness.take(entry);
      if (entry.version === 1) await this.#checkOpening(game);
      await this.#checkAuthor(entry, proof);
    }
    await witness.check(isWhole || witness.log.isOver);
    if (witness.isLevel) await witness.keep(() => ({ head: headOf(witness.log) }));
  }

  /** Does the next thing towards joining that the checked log allows. */
  async take(): Promise<void> {
    try {
      if (this.#own.joinedAt) await this.#keepJoiningReceipt();
      else if (this.#own.isAwaited && !this.witness.log.isOver && !this.isPledgedElsewhere) {
        await this.#goOnJoining();
      }
    } catch (error) {
      if (!OVERTAKEN.includes((error as CallError).reason)) throw error;
    }
  }

  async keepLatestReceipt(): Promise<void> {
    const { joinedAt } = this.#own;
    // One from before the join would pass for one from before the entropy was sent.
    if (!joinedAt && this.#sent) return;
    const receipt = await this.witness.receiptFor(this.witness.log.version);
    await this.witness.keep(({ lines = [] }) => {
      if (!receipt || lines.some((line) => Number(line.receipt.version) >= receipt.version)) return {};
      const lasting = lines.filter((line) => Number(line.receipt.version) <= joinedAt);
      return { lines: [...lasting, lineOf(receipt)] };
    });
  }

  get #own(): LoggedSeat {
    return this.witness.log.seats[this.witness.seat]!;
  }

  get #entropy(): Uint8Array {
    return base64Decode(this.#sent?.entropy ?? "");
  }

  get #pledge(): Uint8Array {
    return pledgeOf(this.witness.gameId, this.witness.seat, this.#entropy);
  }

  async #checkOpening({ seedCommitment }: Game): Promise<void> {
    const { log, seat } = this.witness;
    const shown = [base64Encode(seedCommitment), this.#sent?.seedCommitment];
    const committed = base64Encode(log.create.seedCommitment);
    const owner = log.seats[seat]?.playerId;
    const isOurs = owner && owner === (this.parts.playerId ?? owner);
    if (!isOurs || shown.some((one) => one && one !== committed)) await this.witness.changedAt(1);
  }

  async #checkAuthor({ content, version }: Entry, proof: Proof): Promise<void> {
    if (content?.actor !== Actor.PLAYER || content.seat !== this.witness.seat) return;
    const { command, requestDigest: digest } = content;
    let isOurs = Boolean(proof.resigned);
    if (command.case === "pledge") isOurs = sameBytes(command.value.value, this.#pledge);
    if (command.case === "join") isOurs = sameBytes(command.value.entropy, this.#entropy);
    if (command.case === "action") {
      if (digest.length) this.#expected = [...(new Map(proof.requests).get(base64Encode(digest)) ?? [])];
      const chosen = this.#expected.shift();
      if (chosen !== undefined && chosen !== spelled(command.value)) await this.witness.changedAt(version);
      isOurs = chosen !== undefined;
    }
    if (!isOurs && version > this.#knownUpTo) this.madeElsewhere.push(version);
  }

  async #keepJoiningReceipt(): Promise<void> {
    const { joinedAt, entropy } = this.#own;
    const has = ({ lines = [] }: Proof) => lines.some((line) => line.receipt.version === joinedAt);
    const { gameId, seat } = this.witness;
    if (has((await this.parts.receipts.all(gameId, seat))[seat] ?? {})) return;
    const receipt = await this.witness.receiptFor(joinedAt);
    const line = receipt && lineOf(receipt, sameBytes(entropy, this.#entropy) ? this.#sent : undefined);
    await this.witness.keep((proof) => (line && !has(proof) ? { lines: [line, ...(proof.lines ?? [])] } : {}));
  }

  async #goOnJoining(): Promise<void> {
    const { witness } = this;
    const { log, gameId } = witness;
    const { calls, options, randomBytes } = this.parts;
    if (!this.#sent) await this.#agreeToTerms();
    const fresh = {
      entropy: base64Encode(randomBytes(ENTROPY_BYTES)),
      seedCommitment: base64Encode(log.create.seedCommitment),
    };
    const { sent, revealed } = await witness.keep(({ sent }) => ({ sent: this.#sent ?? sent ?? fresh }));
    this.#sent = sent;
    if (revealed) return this.#join();
    if (log.othersBoundAt(this.#own) <= log.version) {
      const receipt = await witness.receiptFor(log.version);
      if (!receipt) return;
      // Another tab may have sent the entropy meanwhile, and then this receipt proves nothing.
      await witness.keep(({ revealed, lines = [] }) => (revealed ? {} : { lines: [...lines, lineOf(receipt)] }));
      return this.#join();
    }
    if (this.#own.pledge) return;
    if (!(await this.#shouldPledge())) return this.#join();
    await witness.noteReceipt((await calls.pledgeEntropy({ gameId, pledge: this.#pledge }, options)).receipt);
  }

  async #join(): Promise<void> {
    const { gameId, log } = this.witness;
    const { seedCommitment } = log.create;
    await this.witness.keep(() => ({ revealed: true }));
    const request = { gameId, entropy: this.#entropy, seedCommitment };
    const { receipt, game } = await this.parts.calls.joinGame(request, this.parts.options);
    await this.witness.noteReceipt(receipt);
    if (!sameBytes(game?.seedCommitment, seedCommitment)) await this.witness.changedAt(1, [receipt]);
  }

  async #agreeToTerms(): Promise<void> {
    const found = this.parts.chosen ? differences(this.witness.log.create, this.parts.chosen) : [];
    if (!found.length) return;
    await this.#require("OTHER_TERMS", `This is not the game that you chose: it has ${found.join(", and ")}.`);
  }

  async #shouldPledge(): Promise<boolean> {
    const { settings, formatVersion } = this.witness.log.create;
    const isLive = settings?.timeControl?.kind.case === "live";
    this.#wantsPledge ??= isLive || (await this.parts.ask({ topic: "PLEDGE", sentence: SLOW_PLEDGE }));
    if (!this.#wantsPledge || formatVersion >= FIRST_FORMAT_WITH_PLEDGES) return this.#wantsPledge;
    await this.#require("NO_PLEDGES", "This game takes no pledge, so nothing could prove its dice fair.");
    return false;
  }

  async #require(topic: Question["topic"], problem: string): Promise<void> {
    if (await this.parts.ask({ topic, sentence: `${problem} Join it all the same?` })) return;
    throw new CallError(Code.FailedPrecondition, problem, { reason: topic });
  }
}
