// Reads the files of docs/auditing.md: records, receipts and keys.
import { create, fromJson, type JsonObject, type JsonValue } from "@bufbuild/protobuf";
import { base64Decode } from "@bufbuild/protobuf/wire";
import { idOf } from "../fairness/signatures.js";
import {
  type Entry,
  EntrySchema,
  type PublicKey,
  PublicKeySchema,
  type Receipt,
  ReceiptSchema,
} from "../gen/api.js";

export const MOST_RECORD_CHARACTERS = 32 << 20;
const MOST_OTHER_CHARACTERS = 1 << 20;
const MOST_LINES = 20_000;
const MOST_KEYS = 1000;
const RECORD_FORMAT = "brewhouse-record";
const LATEST_RECORD_VERSION = 2;
const HEADER_FIELDS = ["format", "formatVersion", "gameId", "entryCount", "keys", "ruleset"];
const STRING_OR_NAME = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g;

/** A file that is not what it was given as. Its message says why. */
export class FileError extends Error {}

/** One game as a file gives it. Nothing here has been checked but its form. */
export interface GameRecord {
  gameId: string;
  ruleset: string;
  keys: PublicKey[];
  /** As far as the first damage, each with the JSON that claims to be its content. */
  entries: { entry: Entry; readable: JsonValue | undefined }[];
  damage?: string;
  correction?: Correction;
}

/** What judges and admins made of a result afterwards. Nothing vouches for it. */
export interface Correction {
  voided: boolean;
  overruled: boolean;
  /** By seat, for a game that is overruled and not voided. */
  ranks: number[];
}

export interface KeptReceipt {
  receipt: Receipt;
  entropy: Uint8Array;
  seedCommitment: Uint8Array;
  late?: boolean;
}

const isHeader = (line: string) =>
  line.includes(`"${RECORD_FORMAT}"`) && line.includes('"format"') && !line.includes('"payload":');

export function readRecords(text: string): GameRecord[] {
  const lines = text.length > MOST_RECORD_CHARACTERS ? [] : text.split(/[\r\n]+/, MOST_LINES + 1);
  if (!lines.length || lines.length > MOST_LINES) {
    throw new FileError("It is too large: the most is 32 MiB, in 20,000 lines.");
  }
  const groups: string[][] = [];
  for (const line of lines.map((each) => each.trim()).filter(Boolean)) {
    if (isHeader(line)) groups.push([]);
    if (!groups.length) {
      const why = line === "{" ? "has JSON spread over many lines" : "has no record's header";
      throw new FileError(`It is not a game record: it ${why}.`);
    }
    groups[groups.length - 1]!.push(line);
  }
  if (!groups.length) throw new FileError("It is not a game record: it is empty.");
  return groups.map(readRecord);
}

export function readReceipts(text: string): KeptReceipt[] {
  return objectsIn(text, "receipts", (fields) => {
    if ((fields.formatVersion ?? 1) !== 1) throw new Error();
    const receipt = fromJson(ReceiptSchema, fields.receipt ?? fields, { ignoreUnknownFields: true });
    if (!(receipt.gameId && receipt.version && receipt.hash.length && receipt.signature)) throw new Error();
    const bytes = (name: string) => base64Decode((fields[name] ?? "") as string);
    return [{ receipt, entropy: bytes("entropy"), seedCommitment: bytes("seedCommitment"), late: Boolean(fields.late) }];
  });
}

/** Those of a ListKeys reply. */
export function readKeys(text: string): PublicKey[] {
  return objectsIn(text, "keys", (fields) =>
    ((fields.keys ?? [fields]) as JsonValue[]).map((each) => {
      const { value, revoked } = fromJson(PublicKeySchema, each, { ignoreUnknownFields: true });
      if (value.length !== 32) throw new Error();
      return create(PublicKeySchema, { id: idOf({ value }), value, revoked });
    }),
  );
}

function readRecord([first, ...lines]: string[]): GameRecord {
  const record: GameRecord = { gameId: "", ruleset: "", keys: [], entries: [] };
  try {
    const { gameId, ruleset, keys, entryCount, correction } = readHeader(first!);
    Object.assign(record, { gameId, ruleset, keys }, correction && { correction });
    for (const line of lines) {
      const { content, ...fields } = objectOf(line, ["version", "content", "hash", "payload", "seal"]);
      record.entries.push({ entry: fromJson(EntrySchema, fields), readable: content });
    }
    if (lines.length !== entryCount) {
      const fault = lines.length < entryCount ? "is cut short" : "has too many entries";
      record.damage = `The record ${fault}: it has ${lines.length}, and should have ${entryCount}.`;
    }
  } catch (error) {
    if (error instanceof FileError) throw error;
    const where = record.gameId ? `entry ${record.entries.length + 1}` : "its header";
    record.damage = `The record is cut short or damaged, at ${where}.`;
  }
  return record;
}

function readHeader(line: string) {
  const version = (JSON.parse(line) as JsonObject).formatVersion;
  if (typeof version === "number" && version > LATEST_RECORD_VERSION) {
    throw new FileError(`It is in record format ${version}. Get a newer verifier to read it.`);
  }
  const known = version === 1 ? HEADER_FIELDS : [...HEADER_FIELDS, "correction"];
  const { gameId, ruleset, entryCount, keys: listed, correction } = objectOf(line, known);
  if (typeof gameId !== "string" || typeof ruleset !== "string") throw new Error();
  if (typeof entryCount !== "number" || !Array.isArray(listed) || listed.length > MOST_KEYS) throw new Error();
  const keys = listed.map((key) => fromJson(PublicKeySchema, only(key, ["id", "value", "endorsement"])));
  if (keys.some((key) => key.value.length !== 32 || key.id !== idOf(key))) throw new Error();
  return { gameId, ruleset, entryCount, keys, correction: correction === undefined ? undefined : readCorrection(correction) };
}

function readCorrection(fields: JsonValue): Correction {
  const { voided, overruled, ranks } = only(fields, ["voided", "overruled", "ranks"]);
  if (typeof voided !== "boolean" || typeof overruled !== "boolean" || !Array.isArray(ranks)) throw new Error();
  const isRank = (rank: JsonValue): rank is number => [1, 2, 3, 4].slice(0, ranks.length).includes(rank as number);
  const fits = voided ? !ranks.length : overruled && ranks.length >= 2 && ranks.length <= 4;
  if (!fits || !ranks.every(isRank)) throw new Error();
  return { voided, overruled, ranks };
}

/** Nothing vouches for an unknown field, nor for the first of two with one name. */
function objectOf(line: string, known: string[]): JsonObject {
  let parsed = -1;
  const fields = JSON.parse(line, function (this: unknown, _name, value) {
    if (!Array.isArray(this)) parsed += 1;
    return value;
  });
  const written = [...line.matchAll(STRING_OR_NAME)].filter(([, colon]) => colon).length;
  if (written !== parsed) throw new Error();
  return only(fields, known);
}

function only(fields: JsonValue, known: string[]): JsonObject {
  if (Object.keys(fields!).some((name) => !known.includes(name))) throw new Error();
  return fields as JsonObject;
}

function objectsIn<T>(text: string, kind: string, read: (fields: JsonObject) => T[]): T[] {
  if (text.length > MOST_OTHER_CHARACTERS) throw new FileError(`It is too large for a file of ${kind}.`);
  try {
    // Objects that follow one another, however they are laid out, become a list.
    const found = (JSON.parse(`[${text.trim().replace(/}\s*[\r\n]\s*{/g, "},{")}]`) as JsonObject[]).flat();
    if (found.length) return found.flatMap(read);
  } catch {
    // It is told below.
  }
  throw new FileError(`It is not a file of ${kind}, or it is cut short.`);
}
