// One function for each method of the API.
import type {
  DescMessage,
  DescMethod,
  DescMethodServerStreaming,
  DescMethodUnary,
  DescService,
  MessageInitShape,
  MessageShape,
} from "@bufbuild/protobuf";
import { GameService } from "../gen/api.js";
import { SERVICES } from "../gen/services.js";
import { newRequestId, type RandomBytes } from "../random.js";
import type { Caller, CallOptions, StreamOptions } from "./caller.js";
import { hasField, ownRequest } from "./requests.js";
import { type Restartable, resumptionOf } from "./resumptions.js";

/** A call with one reply. It gets a request id if it takes one, and is repeated with it. */
type Unary<I extends DescMessage, O extends DescMessage> = (
  request?: MessageInitShape<I>,
  options?: CallOptions,
) => Promise<MessageShape<O>>;

interface Paged<I extends DescMessage, O extends DescMessage> {
  /** Each page of the list, to the last. */
  pages(
    request?: MessageInitShape<I>,
    options?: CallOptions,
  ): AsyncGenerator<MessageShape<O>, void>;
}

/** A stream, heartbeats included. It resumes where it broke, and its views are whole. */
type Stream<I extends DescMessage, O extends DescMessage> = (
  request?: MessageInitShape<I>,
  options?: StreamOptions,
) => AsyncGenerator<Restartable<MessageShape<O>>, void>;

type Method<M> =
  M extends DescMethodUnary<infer I, infer O>
    ? Unary<I, O> & (MessageShape<O> extends { nextPageToken: string } ? Paged<I, O> : unknown)
    : M extends DescMethodServerStreaming<infer I, infer O>
      ? Stream<I, O>
      : never;

type Service<S extends DescService> = {
  readonly [
    Name in keyof S["method"] as S["method"][Name] extends { methodKind: "bidi_streaming" }
      ? never
      : Name
  ]: Method<S["method"][Name]>;
};

/** `game` for GameService, `gameAdmin` for GameAdminService, and so on. */
export type Services = {
  readonly [Name in keyof typeof SERVICES]: Service<(typeof SERVICES)[Name]>;
};

export function servicesOf(caller: Caller, randomBytes: RandomBytes): Services {
  const functionsOf = (service: DescService) =>
    service.methods.flatMap((method: DescMethod): [string, unknown][] => {
      const { localName, methodKind } = method;
      if (methodKind === "unary") {
        return [[localName, unary(caller, method as DescMethodUnary, randomBytes)]];
      }
      if (methodKind !== "server_streaming") return [];
      const read = method === GameService.method.exportGame ? wholeStream : stream;
      return [[localName, read(caller, method as DescMethodServerStreaming)]];
    });
  return Object.fromEntries(
    Object.entries(SERVICES).map(([name, one]) => [name, Object.fromEntries(functionsOf(one))]),
  ) as Services;
}

function unary(caller: Caller, method: DescMethodUnary, randomBytes: RandomBytes) {
  async function call(fields: object = {}, options?: CallOptions) {
    const request = ownRequest(method.input, fields as {});
    if ("requestId" in request) request.requestId ||= newRequestId(randomBytes);
    return caller.unary(method, request, options);
  }

  async function* pages(fields: object = {}, options?: CallOptions) {
    for (;;) {
      const page = await call(fields, options);
      const { nextPageToken } = page as { nextPageToken?: string };
      yield page;
      if (!nextPageToken) return;
      fields = { ...fields, pageToken: nextPageToken };
    }
  }

  return hasField(method.output, "nextPageToken") ? Object.assign(call, { pages }) : call;
}

function stream(caller: Caller, method: DescMethodServerStreaming) {
  return (fields = {}, options?: StreamOptions) =>
    caller.stream(method, resumptionOf(ownRequest(method.input, fields)), options);
}

/** A file has no place to resume from, so none of it is given until all of it has come. */
function wholeStream(caller: Caller, method: DescMethodServerStreaming) {
  return async function* (fields = {}, options?: StreamOptions) {
    const request = ownRequest(method.input, fields);
    let parts: unknown[] = [];
    const resumption = {
      request: () => ((parts = []), request),
      take: (part: unknown) => part,
      rewind: () => false,
    };
    const life = caller.lifetime(options?.signal);
    try {
      const { signal } = life;
      for await (const part of caller.stream(method, resumption, { ...options, signal })) {
        parts.push(part);
      }
      if (!signal.aborted) yield* parts;
    } finally {
      life.abort();
    }
  };
}
