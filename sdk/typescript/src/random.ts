import { base64Encode } from "@bufbuild/protobuf/wire";

/** Gives that many bytes that nobody can guess. */
export type RandomBytes = (count: number) => Uint8Array;

export function platformRandomBytes(): RandomBytes {
  if (typeof globalThis.crypto?.getRandomValues !== "function") {
    throw new TypeError("This platform has no crypto.getRandomValues, so pass `randomBytes`.");
  }
  return (count) => crypto.getRandomValues(new Uint8Array(count));
}

export const newRequestId = (randomBytes: RandomBytes) => base64Encode(randomBytes(18), "url");
