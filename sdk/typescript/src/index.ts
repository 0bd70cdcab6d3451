export { Client, type ClientOptions } from "./client.js";
export type { CallOptions, StreamOptions } from "./calls/caller.js";
export type { Connection, ConnectionState } from "./calls/connection.js";
export type { ServerTime } from "./calls/server-time.js";
export type { Services } from "./calls/services.js";
export type { FeedRequest, FeedUpdate } from "./changes.js";
export { CallError } from "./errors.js";
export { pledgeOf } from "./fairness/hashes.js";
export type { Ask, Question } from "./fairness/questions.js";
export type { Terms } from "./fairness/terms.js";
export type { Draft, DraftState } from "./game/draft.js";
export type { GameSession, PlayOptions } from "./game/session.js";
export { mergeGame, mergeTournament } from "./merging.js";
export type { NoticeOptions } from "./notices.js";
export { FileError, readKeys, readReceipts, readRecords } from "./record/files.js";
export type { Report, Verdict } from "./record/report.js";
export { verifyRecords } from "./record/verifier.js";
export type { Alarm, Receipts } from "./saved/receipts.js";
export type { Locks, SignIn, SignIns } from "./saved/sign-ins.js";
export { type KeyValueStorage, memoryStorage } from "./saved/storage.js";
export type { WebSocketConstructor } from "./transport/socket-connection.js";
export { SocketTransport, type SocketTransportOptions } from "./transport/socket-transport.js";

export * from "./gen/api.js";
export { ErrorInfoSchema, RetryInfoSchema } from "./gen/google/rpc/error_details_pb.js";

// What a program needs in order to work with the messages, without importing a second copy.
export {
  clone,
  create,
  enumFromJson,
  enumToJson,
  equals,
  fromBinary,
  fromJson,
  fromJsonString,
  isFieldSet,
  toBinary,
  toJson,
  toJsonString,
} from "@bufbuild/protobuf";
export { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
export { Code, ConnectError, createClient } from "@connectrpc/connect";
