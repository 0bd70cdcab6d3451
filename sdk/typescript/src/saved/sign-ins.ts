import { Code } from "@connectrpc/connect";
import { hasCode } from "../errors.js";
import type { Player } from "../gen/api.js";
import { Observable } from "../observable.js";
import { oneAtATime } from "./one-at-a-time.js";
import type { Saved } from "./saved.js";

/** One device's way into one account. */
export interface SignIn {
  player: { id: string; displayName: string };
  accessToken: string;
  refreshToken: string;
  /** When to refresh, by this device's clock. */
  renewTimeMs: number;
  /** The tournament whose entry code made it, if any. */
  tournamentId?: string;
}

/** The reply to any call that signs in, or refreshes. */
export interface Tokens {
  player?: Player;
  accessToken: string;
  refreshToken: string;
  expiresInSeconds: number;
  tournamentId?: string;
}

/** `navigator.locks`, or anything else that lets one holder of a name work at a time. */
export interface Locks {
  request(name: string, work: () => Promise<void>): Promise<unknown>;
}

interface Kept {
  current: SignIn | undefined;
  others: SignIn[];
}

// Early, since a browser runs the timers of a hidden tab only once a minute.
const RENEW_AFTER_SHARE_OF_LIFE = 2 / 3;

/** Who is signed in. A guest's tokens are the only way back in, so none is ever written over. */
export class SignIns extends Observable {
  #kept: Kept = { current: undefined, others: [] };
  #refreshing: Promise<unknown> | undefined;
  readonly #inTurn = oneAtATime();

  /** @internal */
  constructor(
    private readonly saved: Saved,
    private readonly locks: Locks = { request: (_name, work) => work() },
  ) {
    super();
  }

  /** The one that calls use, as last read. */
  get current(): SignIn | undefined {
    return this.#kept.current;
  }

  /** Those that were put by, the latest first. */
  get others(): readonly SignIn[] {
    return this.#kept.others;
  }

  /** Reads the storage again, which another tab may have changed. Every call does so too. */
  reload(): Promise<SignIn | undefined> {
    return this.#inTurn(async () => this.#show(await this.#read()).current);
  }

  /** Goes back to one of `others`, and puts the current one by. */
  switchTo(wanted: SignIn): Promise<void> {
    return this.#change((kept) => {
      const chosen = kept.others.find((other) => other.refreshToken === wanted.refreshToken);
      return chosen ? using(chosen, kept) : kept;
    });
  }

  /** Drops a sign-in from this device. If it is a guest's only one, the account is lost. */
  forget({ refreshToken }: SignIn): Promise<void> {
    return this.#change(({ current, others }) => ({
      current: current?.refreshToken === refreshToken ? undefined : current,
      others: others.filter((other) => other.refreshToken !== refreshToken),
    }));
  }

  /** @internal */
  adopt(tokens: Tokens): Promise<void> {
    const signIn = { ...signInOf(tokens), tournamentId: tokens.tournamentId };
    return this.#change((kept) => using(signIn, kept));
  }

  /** @internal */
  rename({ id, displayName }: Player): Promise<void> {
    return this.#changeEach((one) =>
      one.player.id === id ? { ...one, player: { id, displayName } } : one,
    );
  }

  /** @internal Replaces the tokens of `stale`, unless another call or tab just has. */
  async refresh(stale: SignIn, trade: (refreshToken: string) => Promise<Tokens>): Promise<void> {
    await (this.#refreshing ??= this.locks
      .request("brewhouse.session", () => this.#trade(stale, trade))
      .finally(() => (this.#refreshing = undefined)));
  }

  async #trade(stale: SignIn, trade: (refreshToken: string) => Promise<Tokens>): Promise<void> {
    const latest = await this.reload();
    if (latest?.accessToken !== stale.accessToken) return;
    const isTraded = (one?: SignIn) => one?.refreshToken === latest.refreshToken;
    try {
      const fresh = signInOf(await trade(latest.refreshToken));
      await this.#changeEach((one) => (isTraded(one) ? { ...one, ...fresh } : one));
    } catch (error) {
      if (!hasCode(error, Code.Unauthenticated)) throw error;
      // Another server may be answering at this address for now, so the sign-in is only put by.
      await this.#change((kept) => (isTraded(kept.current) ? using(undefined, kept) : kept));
    }
  }

  #changeEach(change: (one: SignIn) => SignIn): Promise<void> {
    return this.#change(({ current, others }) => ({
      current: current && change(current),
      others: others.map(change),
    }));
  }

  async #change(change: (kept: Kept) => Kept): Promise<void> {
    const write = async () => {
      const old = await this.#read();
      const { current, others } = change(old);
      // The one that comes back stays listed until it is current, in case we stop in between.
      const returning = old.others.filter((other) => other.refreshToken === current?.refreshToken);
      const listed = await this.saved.update("other-sessions", () => [...others, ...returning]);
      const displaces = others.some((other) => other.refreshToken === old.current?.refreshToken);
      if (displaces && !listed) await this.saved.hold("session", current);
      const stored = await this.saved.update("session", () => current);
      if (returning.length && stored) await this.saved.update("other-sessions", () => others);
      this.#show({ current, others });
    };
    await this.#inTurn(() => this.locks.request("brewhouse.other-sessions", write));
  }

  async #read(): Promise<Kept> {
    const current = await this.saved.load<SignIn>("session");
    const others = (await this.saved.load<SignIn[]>("other-sessions")) ?? [
      await this.saved.load<SignIn>("former-session"),
    ];
    const isOther = (one?: SignIn): one is SignIn =>
      Boolean(one) && one?.refreshToken !== current?.refreshToken;
    return { current, others: others.filter(isOther) };
  }

  #show(kept: Kept): Kept {
    if (JSON.stringify(kept) !== JSON.stringify(this.#kept)) {
      this.#kept = kept;
      this.changed();
    }
    return kept;
  }
}

function using(chosen: SignIn | undefined, { current, others }: Kept): Kept {
  const rest = others.filter((other) => other !== chosen);
  return { current: chosen, others: current ? [current, ...rest] : rest };
}

function signInOf({ player, accessToken, refreshToken, expiresInSeconds }: Tokens): SignIn {
  return {
    player: { id: player?.id ?? "", displayName: player?.displayName ?? "" },
    accessToken,
    refreshToken,
    renewTimeMs: Date.now() + expiresInSeconds * 1000 * RENEW_AFTER_SHARE_OF_LIFE,
  };
}
