// The server's Ed25519 signatures, and which keys vouch for which.
import { ed25519 } from "@noble/curves/ed25519.js";
import type { Entry, PublicKey, Receipt, Signature } from "../gen/api.js";
import { bytesToHex, concatBytes, framed, sha256, u32 } from "./hashes.js";

/** It is worked out again, so that a key can't borrow the name of a trusted one. */
export const idOf = (key: Pick<PublicKey, "value">) => bytesToHex(sha256(key.value)).slice(0, 16);

export const keyOf = (keys: readonly PublicKey[], signature: Signature | undefined) =>
  keys.find((key) => idOf(key) === signature?.keyId);

export const receiptIsSigned = (keys: readonly PublicKey[], receipt: Receipt) =>
  isSigned(keys, receipt.signature, "receipt", receipt.gameId, receipt.version, receipt.hash);

export const sealIsSigned = (keys: readonly PublicKey[], gameId: string, last: Entry) =>
  isSigned(keys, last.seal, "seal", gameId, last.version, last.hash);

/** `trusted`, and those of `others` that a line of endorsements leads to. None is revoked. */
export function vouchedFor(trusted: readonly PublicKey[], others: readonly PublicKey[]) {
  const seen = new Set([...trusted, ...others].filter((key) => key.revoked).map(idOf));
  const vouched = trusted.filter((key) => !seen.has(idOf(key)));
  for (const key of vouched) seen.add(idOf(key));
  for (const signer of vouched) {
    const signerId = idOf(signer);
    for (const key of others.filter((each) => each.endorsement?.keyId === signerId)) {
      if (seen.has(idOf(key))) continue;
      if (!isSigned([signer], key.endorsement, "key", idOf(key), 0, key.value)) continue;
      seen.add(idOf(key));
      vouched.push(key);
    }
  }
  return vouched;
}

function isSigned(
  keys: readonly PublicKey[],
  signature: Signature | undefined,
  purpose: string,
  subject: string,
  version: number,
  head: Uint8Array,
): boolean {
  const key = keyOf(keys, signature);
  if (!key || !signature) return false;
  const message = concatBytes(framed(`brewhouse/${purpose}/1`), framed(subject), u32(version), head);
  try {
    // This library ignores a point's part of small order, and OpenSSL does not. A server could
    // otherwise sign a receipt that passes here, and that `brewhouse verify` calls damaged.
    const points = [key.value, signature.value.slice(0, 32)];
    return (
      ed25519.verify(signature.value, message, key.value, { zip215: false }) &&
      points.every((point) => ed25519.Point.fromBytes(point).isTorsionFree())
    );
  } catch {
    return false;
  }
}
