import { durationMs } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError } from "@connectrpc/connect";
import { ErrorInfoSchema, RetryInfoSchema } from "./gen/google/rpc/error_details_pb.js";

interface Particulars {
  reason?: string;
  metadata?: Record<string, string>;
  retryAfterMs?: number;
  cause?: unknown;
}

/** The one error that a call fails with. Its `message` is a sentence for the player. */
export class CallError extends Error {
  override readonly name = "CallError";
  readonly code: Code;
  /** One of docs/errors.md, or empty if the failure did not come from the server. */
  readonly reason: string;
  readonly metadata: Record<string, string>;
  /** How long the server asked us to wait, if it did. */
  readonly retryAfterMs: number | undefined;

  constructor(code: Code, message: string, particulars: Particulars = {}) {
    super(message, "cause" in particulars ? { cause: particulars.cause } : undefined);
    this.code = code;
    this.reason = particulars.reason ?? "";
    this.metadata = particulars.metadata ?? {};
    this.retryAfterMs = particulars.retryAfterMs;
  }
}

export const cancelled = () => new CallError(Code.Canceled, "The call was cancelled.");

export const unreachable = (cause?: unknown) =>
  new CallError(Code.Unavailable, "The server can't be reached just now.", { cause });

export const hasCode = (error: unknown, code: Code): error is CallError =>
  error instanceof CallError && error.code === code;

/** What a transport's error means. One with no reason came from the network or a proxy. */
export function fromTransport(thrown: unknown): CallError {
  if (thrown instanceof CallError) return thrown;
  const error = ConnectError.from(thrown);
  const [info] = error.findDetails(ErrorInfoSchema);
  const reason = info?.reason ?? error.metadata.get("brewhouse-reason");
  if (!reason) return unreachable(error);
  const delay = error.findDetails(RetryInfoSchema)[0]?.retryDelay;
  return new CallError(error.code, error.rawMessage, {
    reason,
    metadata: info?.metadata,
    retryAfterMs: delay && durationMs(delay),
  });
}
