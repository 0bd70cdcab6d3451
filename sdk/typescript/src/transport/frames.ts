// The socket's frames, in protobuf and in JSON. docs/socket.md describes them.
import {
  create,
  type DescMessage,
  fromBinary,
  fromJson,
  type JsonObject,
  type JsonValue,
  type MessageInitShape,
  type MessageShape,
  toBinary,
  toJson,
} from "@bufbuild/protobuf";
import { durationFromMs } from "@bufbuild/protobuf/wkt";
import { ConnectError } from "@connectrpc/connect";
import {
  type SocketResponse,
  type SocketResponse_Error,
  SocketRequestSchema,
  SocketResponseSchema,
} from "../gen/api.js";
import { ErrorInfoSchema, RetryInfoSchema } from "../gen/google/rpc/error_details_pb.js";

/** A request or a response, as its frame holds it. */
export type Body = Uint8Array | JsonValue;

export interface Head {
  id?: number;
  method?: string;
  end?: boolean;
  cancel?: boolean;
  authorization?: string;
  traceId?: string;
}

const LENIENT = { ignoreUnknownFields: true };

export function encodeBody<D extends DescMessage>(
  schema: D,
  fields: MessageInitShape<D>,
  json: boolean,
): Body {
  const message = create(schema, fields);
  return json ? toJson(schema, message) : toBinary(schema, message);
}

export function decodeBody<D extends DescMessage>(schema: D, body: Body): MessageShape<D> {
  return body instanceof Uint8Array ? fromBinary(schema, body) : fromJson(schema, body, LENIENT);
}

export function encodeFrame(head: Head, body: Body | undefined, json: boolean) {
  if (json) return JSON.stringify({ ...head, message: body });
  const frame = create(SocketRequestSchema, { ...head, message: body as Uint8Array | undefined });
  return toBinary(SocketRequestSchema, frame);
}

export function decodeFrame(data: string | ArrayBuffer): [SocketResponse, Body | undefined] {
  if (typeof data === "string") {
    const { message, ...head } = JSON.parse(data) as JsonObject;
    return [fromJson(SocketResponseSchema, head, LENIENT), message];
  }
  const frame = fromBinary(SocketResponseSchema, new Uint8Array(data));
  return [frame, frame.message];
}

/** The error that the same refusal is over HTTP. */
export function connectError(refusal: SocketResponse_Error): ConnectError {
  const { code, message, reason, metadata, retryAfterMs } = refusal;
  const info = { desc: ErrorInfoSchema, value: { reason, domain: "brewhouse", metadata } };
  const error = new ConnectError(message, code, undefined, [info]);
  if (retryAfterMs !== undefined) {
    const value = create(RetryInfoSchema, { retryDelay: durationFromMs(retryAfterMs) });
    error.details.push({ desc: RetryInfoSchema, value });
  }
  return error;
}
