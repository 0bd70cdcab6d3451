// The hashes and draws of docs/log-format.md.
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";

export { bytesToHex } from "@noble/hashes/utils.js";
export { concatBytes, sha256, utf8ToBytes };

export const LATEST_FORMAT = 2;
export const FIRST_FORMAT_WITH_PLEDGES = 2;
export const FIRST_FORMAT_WITH_ROUND_RULINGS = 2;
export const GENESIS: Uint8Array = new Uint8Array(32);

const SAMPLES = 2 ** 32;

export const sameBytes = (one: Uint8Array | undefined, other: Uint8Array) =>
  one?.length === other.length && one.every((byte, index) => byte === other[index]);

export const u32 = (number: number) => Uint8Array.of(number >>> 24, number >>> 16, number >>> 8, number);

export function framed(part: Uint8Array | string): Uint8Array {
  const bytes = typeof part === "string" ? utf8ToBytes(part) : part;
  return concatBytes(u32(bytes.length), bytes);
}

export const chainHash = (previous: Uint8Array, payload: Uint8Array): Uint8Array =>
  sha256(concatBytes(previous, payload));

export const requestDigest = (requestId: string) => sha256(utf8ToBytes(requestId)).slice(0, 8);

export const pledgeOf = (gameId: string, seat: number, entropy: Uint8Array): Uint8Array =>
  sha256(concatBytes(framed("brewhouse/pledge/1"), framed(gameId), u32(seat), entropy));

/** One of 0 to `sides - 1`. `entropy` is in seat order. */
export function draw(seed: Uint8Array, entropy: Uint8Array[], label: string, sides: number) {
  const start = [framed("brewhouse/draw/1"), u32(entropy.length), ...entropy.map(framed)];
  for (let attempt = 0; ; attempt += 1) {
    const digest = hmac(sha256, seed, concatBytes(...start, framed(label), u32(attempt)));
    const sample = new DataView(digest.buffer, digest.byteOffset).getUint32(0);
    if (sample < SAMPLES - (SAMPLES % sides)) return sample % sides;
  }
}
