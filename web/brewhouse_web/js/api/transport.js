// The Connect protocol with JSON bodies, over fetch.

const CALL_TIMEOUT_MS = 20_000;
const FRAME_HEAD_BYTES = 5;
const END_OF_STREAM = 2;

/** A failed call. Its message is a sentence for the player. */
export class ApiError extends Error {
  constructor({ code = "unknown", message = "The server could not do that.", details = [] }) {
    super(message);
    this.code = code;
    this.reason = details.find((detail) => detail.debug?.reason)?.debug.reason ?? "";
  }

  /** Whether the same call may work if it is made again. */
  get passing() {
    return ["unavailable", "deadline_exceeded"].includes(this.code);
  }
}

const unreachable = () =>
  new ApiError({ code: "unavailable", message: "The server can't be reached just now." });

function lost() {
  throw unreachable();
}

async function post(method, type, body, token, signal) {
  const headers = { "content-type": type, "connect-protocol-version": "1" };
  if (token) headers.authorization = `Bearer ${token}`;
  const options = { method: "POST", headers, body, signal };
  const response = await fetch(`brewhouse.v1.${method}`, options).catch(lost);
  // What a proxy says in the gateway's place is not JSON.
  if (!response.ok) throw new ApiError(await response.json().catch(lost));
  return response;
}

export async function send(method, request, token) {
  const signal = AbortSignal.timeout(CALL_TIMEOUT_MS);
  const response = await post(method, "application/json", JSON.stringify(request), token, signal);
  return response.json().catch(lost);
}

export async function* receive(method, request, token, signal) {
  const response = await post(method, "application/connect+json", framed(request), token, signal);
  const reader = response.body.getReader();
  let bytes = new Uint8Array();
  for (;;) {
    const { value, done } = await reader.read().catch(lost);
    if (done) throw unreachable();
    bytes = joined(bytes, value);
    while (bytes.length >= FRAME_HEAD_BYTES) {
      const end = FRAME_HEAD_BYTES + new DataView(bytes.buffer, bytes.byteOffset).getUint32(1);
      if (bytes.length < end) break;
      const message = JSON.parse(new TextDecoder().decode(bytes.subarray(FRAME_HEAD_BYTES, end)));
      if (bytes[0] & END_OF_STREAM) {
        if (message.error) throw new ApiError(message.error);
        return;
      }
      bytes = bytes.subarray(end);
      yield message;
    }
  }
}

function framed(message) {
  const body = new TextEncoder().encode(JSON.stringify(message));
  const head = new Uint8Array(FRAME_HEAD_BYTES);
  new DataView(head.buffer).setUint32(1, body.length);
  return joined(head, body);
}

function joined(first, second) {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
