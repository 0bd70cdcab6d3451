// Bytes as the API's JSON spells them.

export const toBase64 = (bytes) =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

export const randomBytes = (count) => toBase64(crypto.getRandomValues(new Uint8Array(count)));

// Not crypto.randomUUID, which a phone lacks when it reaches the server over plain HTTP.
export const newRequestId = () => randomBytes(18);
