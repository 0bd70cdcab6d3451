// A game's log as this device has worked it out from the payloads.
import { create, fromBinary } from "@bufbuild/protobuf";
import { CreateSchema, type Entry, type EntryContent, EntryContentSchema } from "../gen/api.js";
import { ambiguityIn } from "./encoding.js";
import {
  bytesToHex,
  chainHash,
  FIRST_FORMAT_WITH_PLEDGES,
  FIRST_FORMAT_WITH_ROUND_RULINGS,
  GENESIS,
  pledgeOf,
  sameBytes,
} from "./hashes.js";

/** Its message says what is wrong with the entry. */
export class BrokenLog extends Error {}

/** A version is 0 until the seat has pledged, joined or left. */
export class LoggedSeat {
  pledge: Uint8Array | undefined;
  entropy: Uint8Array = new Uint8Array();
  pledgedAt = 0;
  joinedAt = 0;
  leftAt = 0;

  /** `playerId` is empty for a bot. */
  constructor(readonly playerId: string) {}

  get isAwaited(): boolean {
    return Boolean(this.playerId) && !this.joinedAt && !this.leftAt;
  }

  /** The version from which it could no longer choose its entropy, or Infinity. */
  get boundAt(): number {
    return this.playerId ? Math.min(...[this.pledgedAt, this.joinedAt, this.leftAt].filter(Boolean)) : 1;
  }
}

export class CheckedLog {
  readonly hashes: Uint8Array[] = [];
  /** The hashes of the entries that mark a restore, in hexadecimal. */
  restores: readonly string[] = [];
  create = create(CreateSchema);
  seats: LoggedSeat[] = [];
  isDealt = false;
  isOver = false;

  constructor(readonly gameId: string) {}

  get version(): number {
    return this.hashes.length;
  }

  get hash(): Uint8Array {
    return this.hashes[this.version - 1] ?? GENESIS;
  }

  has({ version, hash }: { version: number; hash: Uint8Array }): boolean {
    return sameBytes(this.hashes[version - 1], hash);
  }

  /** The version from which `seat` could reveal its entropy, and nobody choose theirs to suit. */
  othersBoundAt(seat: LoggedSeat): number {
    return Math.max(...this.seats.filter((other) => other !== seat).map((other) => other.boundAt));
  }

  /** Throws BrokenLog unless it is the next link. Its content becomes its payload's. */
  add(entry: Entry): EntryContent {
    const head = chainHash(this.hash, entry.payload);
    const content = decoded(entry.payload);
    const version = this.version + 1;
    if (entry.version !== version || content.version !== version || !sameBytes(entry.hash, head)) {
      throw new BrokenLog("It is not the next link of the chain.");
    }
    if (this.isOver || (content.command.case === "create") !== (version === 1)) {
      throw new BrokenLog("It is out of its place.");
    }
    // Who is bound must read the same here as in any verifier.
    if (!this.isDealt && ambiguityIn(entry.payload) === "twice") {
      throw new BrokenLog("Its payload gives a field twice.");
    }
    this.#noteSeats(content);
    const { tournamentId, formatVersion } = this.create;
    if (isForTournaments(content) && !(tournamentId && formatVersion >= FIRST_FORMAT_WITH_ROUND_RULINGS)) {
      throw new BrokenLog("That is only for a tournament's game, from format 2 on.");
    }
    if (content.events.length && this.seats.some((seat) => seat.isAwaited)) {
      throw new BrokenLog("It deals before every seat has joined or left.");
    }
    if (content.command.case === "markRestore") this.restores = [...this.restores, bytesToHex(head)];
    this.hashes.push(head);
    this.isDealt ||= content.events.length > 0;
    this.isOver = Boolean(content.result);
    return (entry.content = content);
  }

  #noteSeats({ command, seat: number, departures, version }: EntryContent): void {
    if (command.case === "create") {
      this.create = command.value;
      this.seats = this.create.occupants.map(({ playerId }) => new LoggedSeat(playerId));
      if (this.create.gameId !== this.gameId) throw new BrokenLog("It is another game's.");
      if (this.seats.length < 2 || this.seats.length > 4) {
        throw new BrokenLog("A game has 2 to 4 seats.");
      }
      if (!this.seats[this.create.firstSeat ?? 0]) throw new BrokenLog("Its first seat is not one that it has.");
    } else if (command.case === "pledge" || command.case === "join") {
      const seat = this.seats[number ?? -1];
      if (!seat?.isAwaited) throw new BrokenLog("Its seat has already joined or left.");
      if (command.case === "pledge") {
        const takesPledges = this.create.formatVersion >= FIRST_FORMAT_WITH_PLEDGES;
        if (!takesPledges || seat.pledge || command.value.value.length !== 32) {
          throw new BrokenLog("Its pledge is not allowed.");
        }
        Object.assign(seat, { pledge: command.value.value, pledgedAt: version });
      } else {
        const { entropy, seedCommitment: named } = command.value;
        if (entropy.length < 16 || entropy.length > 64) {
          throw new BrokenLog("Its entropy is not 16 to 64 bytes.");
        }
        if (named.length && !sameBytes(named, this.create.seedCommitment)) {
          throw new BrokenLog("It names another commitment than the game's.");
        }
        if (seat.pledge && !sameBytes(seat.pledge, pledgeOf(this.gameId, number!, entropy))) {
          throw new BrokenLog("Its entropy is not the one that was pledged.");
        }
        Object.assign(seat, { entropy, joinedAt: version });
      }
    }
    for (const departure of departures) {
      const seat = this.seats[departure.seat ?? -1];
      if (!seat) throw new BrokenLog("A seat leaves that the game does not have.");
      seat.leftAt ||= version;
    }
  }
}

function isForTournaments({ command }: EntryContent): boolean {
  if (command.case === "create") return command.value.firstSeat !== undefined;
  if (command.case === "addTime") return command.value.takenBack;
  return command.case === "callTime" || command.case === "forfeit";
}

export function decoded(payload: Uint8Array): EntryContent {
  try {
    return fromBinary(EntryContentSchema, payload);
  } catch {
    throw new BrokenLog("Its payload can't be decoded.");
  }
}
