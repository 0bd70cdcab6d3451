import {
  create,
  type DescMessage,
  type DescMethod,
  type DescMethodServerStreaming,
  type DescMethodUnary,
  type MessageShape,
} from "@bufbuild/protobuf";
import { Code, type Transport } from "@connectrpc/connect";
import { type CallError, cancelled, fromTransport, unreachable } from "../errors.js";
import { PlayerService } from "../gen/api.js";
import type { SignIn, SignIns } from "../saved/sign-ins.js";
import { linkedTo, onAbort, pause, unlessAborted } from "../signals.js";
import type { Transports } from "../transport/transports.js";
import { Authorizer } from "./authorizer.js";
import { Backoff, isPassing } from "./backoff.js";
import { Connection } from "./connection.js";
import type { Resumption } from "./resumptions.js";
import { ServerTime } from "./server-time.js";
import { StreamWatch } from "./stream-watch.js";

export interface StreamOptions {
  /** Ends a stream quietly, and fails a call as `Code.Canceled`. */
  signal?: AbortSignal;
  /** How long to go on trying after a failure: by default a minute, and for a stream, for ever. */
  retryMs?: number;
}

export interface CallOptions extends StreamOptions {
  /** How long one attempt may take. The default is 15 seconds. */
  timeoutMs?: number;
}

export interface CallerOptions extends Omit<CallOptions, "signal"> {
  /** How long a stream may be silent before it is taken for dead. The default is 30 seconds. */
  silenceMs?: number;
  /** An app's secret key, for its backend. It is sent in place of any sign-in. */
  secretKey?: string;
}

/** One call or stream, through all its attempts. */
interface Effort {
  readonly method: DescMethod;
  readonly signal: AbortSignal;
  backoff: Backoff;
  signIn?: SignIn;
  transport?: Transport;
  justRefreshed?: boolean;
}

/** Makes calls succeed on a bad network: refreshes tokens, backs off, and tries again. */
export class Caller {
  readonly connection = new Connection();
  readonly serverTime = new ServerTime();
  readonly #authorizer: Authorizer;
  readonly #lives = new Set<AbortController>();
  /** Each attempt and each pause in progress. */
  readonly #steps = new Set<AbortController>();
  readonly #watch: StreamWatch;
  #closed = false;

  constructor(
    private readonly transports: Transports,
    private readonly signIns: SignIns,
    private readonly options: CallerOptions,
  ) {
    const method = PlayerService.method.refreshToken;
    // One attempt: the call that needs the token does the repeating, with the lock let go.
    const trade = (refreshToken: string) =>
      this.unary(method, create(method.input, { refreshToken }), { retryMs: 0 });
    this.#authorizer = new Authorizer(signIns, trade, options.secretKey);
    this.#watch = new StreamWatch(
      options.silenceMs ?? 30_000,
      () => transports.reset(),
      // After a failure, the next tick tries again.
      () => this.#keepStreamsSignedIn().catch(() => {}),
    );
  }

  async unary<I extends DescMessage, O extends DescMessage>(
    method: DescMethodUnary<I, O>,
    request: MessageShape<I>,
    options: CallOptions = {},
  ): Promise<MessageShape<O>> {
    const timeoutMs = options.timeoutMs ?? this.options.timeoutMs ?? 15_000;
    const backoff = new Backoff(options.retryMs ?? this.options.retryMs ?? 60_000);
    const life = this.lifetime(options.signal);
    const effort: Effort = { method, signal: life.signal, backoff };
    try {
      for (;;) {
        const step = this.#beginStep(effort);
        try {
          const [transport, headers] = await this.#prepare(effort, step.signal);
          const { message } = await transport.unary(
            method,
            step.signal,
            timeoutMs,
            headers,
            request,
          );
          this.#heard(effort, message, "idle");
          await this.#authorizer.note(method, request, message, effort.signIn);
          return message;
        } catch (error) {
          await this.#recover(effort, error, step);
        } finally {
          step.abort();
        }
      }
    } finally {
      life.abort();
      this.connection.report(effort, "idle");
    }
  }

  async *stream<I extends DescMessage, O extends DescMessage, Update>(
    method: DescMethodServerStreaming<I, O>,
    resumption: Resumption<MessageShape<I>, MessageShape<O>, Update>,
    { signal, retryMs = Infinity }: StreamOptions = {},
  ): AsyncGenerator<Update, void> {
    const life = this.lifetime(signal);
    const effort: Effort = { method, signal: life.signal, backoff: new Backoff(retryMs) };
    try {
      for (;;) {
        const step = this.#beginStep(effort);
        try {
          const [transport, headers] = await this.#prepare(effort, step.signal);
          this.#watch.expect(step);
          const requests = only(resumption.request());
          const responses = await transport.stream(method, step.signal, 0, headers, requests);
          for await (const response of responses.message) {
            if (life.signal.aborted) return;
            this.#heard(effort, response, "live");
            Object.assign(effort, { backoff: new Backoff(retryMs), justRefreshed: false });
            this.#watch.excuse(step);
            yield resumption.take(response);
            this.#watch.expect(step);
          }
          return;
        } catch (error) {
          if (fromTransport(error).code === Code.OutOfRange && resumption.rewind()) continue;
          await this.#recover(effort, error, step);
        } finally {
          step.abort();
        }
      }
    } catch (error) {
      if (!life.signal.aborted) throw error;
    } finally {
      life.abort();
      this.connection.report(effort, "idle");
    }
  }

  /** Makes every call and stream try again now, on a new connection. */
  reconnect(): void {
    for (const step of [...this.#steps]) step.abort();
    this.transports.reset();
  }

  close(): void {
    this.#closed = true;
    for (const life of [...this.#lives]) life.abort();
    this.transports.reset();
  }

  /** A controller that aborts with the signal, or when the client closes. Abort it when done. */
  lifetime(signal?: AbortSignal): AbortController {
    const life = linkedTo(signal);
    // A listener on one signal for each call would make Node warn of a leak.
    this.#lives.add(life);
    onAbort(life.signal, () => this.#lives.delete(life));
    if (this.#closed) life.abort();
    return life;
  }

  #beginStep(effort: Effort): AbortController {
    if (effort.signal.aborted) throw cancelled();
    const step = linkedTo(effort.signal);
    this.#steps.add(step);
    onAbort(step.signal, () => this.#steps.delete(step));
    return step;
  }

  async #prepare(effort: Effort, signal: AbortSignal) {
    const signIn = this.#authorizer.signInFor(effort.method, effort.signIn);
    effort.signIn = await unlessAborted(signIn, signal);
    effort.transport = await unlessAborted(this.transports.choose(), signal);
    return [effort.transport, this.#authorizer.headers(effort.signIn)] as const;
  }

  #heard(effort: Effort, response: object, state: "idle" | "live"): void {
    this.serverTime.learnFrom(response);
    const transport = effort.transport === this.transports.socket ? "socket" : "http";
    this.connection.report(effort, state, transport);
  }

  /** Returns when the call is worth making again, and throws if it never will be. */
  async #recover(effort: Effort, thrown: unknown, failed: AbortController): Promise<void> {
    if (effort.signal.aborted) throw cancelled();
    const interrupted = failed.signal.aborted;
    failed.abort();
    let error = interrupted ? unreachable() : fromTransport(thrown);
    if (error.code === Code.Unauthenticated && effort.signIn) {
      const again = effort.justRefreshed;
      // A phone that sleeps between the refresh and the call outlives the new token too.
      if (again && error.reason !== "TOKEN_EXPIRED") throw error;
      try {
        await unlessAborted(this.#authorizer.refresh(effort.signIn), effort.signal);
        effort.justRefreshed = true;
        return again ? await this.#backOff(effort, error) : undefined;
      } catch (failure) {
        error = fromTransport(failure);
      }
    }
    if (!isPassing(error)) throw error;
    if (!error.reason) this.transports.endFallback();
    effort.justRefreshed = false;
    await this.#backOff(effort, error);
  }

  async #backOff(effort: Effort, error: CallError): Promise<void> {
    const waitMs = effort.backoff.pauseAfter(error);
    this.connection.report(effort, "reconnecting");
    const step = this.#beginStep(effort);
    await pause(waitMs, step.signal);
    step.abort();
  }

  async #keepStreamsSignedIn(): Promise<void> {
    const { current } = this.signIns;
    const due = current && current.renewTimeMs <= Date.now();
    const { authorization } = this.#authorizer.headers(
      due ? await this.#authorizer.fresh() : current,
    );
    if (authorization) this.transports.socket?.authorize(authorization);
  }
}

async function* only<T>(item: T): AsyncGenerator<T> {
  yield item;
}
