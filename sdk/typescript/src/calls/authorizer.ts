import { type DescMethod, getOption } from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import { CallError } from "../errors.js";
import { Access, access, PlayerService, type Player, type SignOutRequest } from "../gen/api.js";
import type { SignIn, SignIns, Tokens } from "../saved/sign-ins.js";
import { hasField } from "./requests.js";

const { createNonce, deleteAccount, refreshToken, renamePlayer, signOut } = PlayerService.method;

const givesTokens = (method: DescMethod) => hasField(method.output, "refreshToken");

/** Says as whom each call is made, and keeps the sign-ins in step with what calls do to them. */
export class Authorizer {
  constructor(
    private readonly signIns: SignIns,
    private readonly trade: (refreshToken: string) => Promise<Tokens>,
    private readonly secretKey?: string,
  ) {}

  /** The sign-in for an attempt, refreshed if it is due. `before` is that of the last attempt. */
  async signInFor(method: DescMethod, before?: SignIn): Promise<SignIn | undefined> {
    // These say who is calling by themselves, and an old token would only get them refused.
    if (this.secretKey || givesTokens(method) || method === createNonce) return undefined;
    const signIn = await this.fresh();
    const switched = before && signIn && before.player.id !== signIn.player.id;
    if (switched && getOption(method, access) !== Access.ANYONE) {
      const message = "Another player has signed in on this device.";
      throw new CallError(Code.FailedPrecondition, message, { reason: "SIGN_IN_CHANGED" });
    }
    return signIn;
  }

  /** The current sign-in, refreshed if it is due. */
  async fresh(): Promise<SignIn | undefined> {
    const signIn = await this.signIns.reload();
    if (!signIn || signIn.renewTimeMs > Date.now()) return signIn;
    await this.refresh(signIn).catch((error: CallError) => {
      // The server is there but can't refresh just now, and the old token may still be good.
      if (!error.reason) throw error;
    });
    return this.signIns.current;
  }

  refresh(stale: SignIn): Promise<void> {
    return this.signIns.refresh(stale, this.trade);
  }

  headers(signIn: SignIn | undefined): { authorization?: string } {
    const token = this.secretKey ?? signIn?.accessToken;
    return token ? { authorization: `Bearer ${token}` } : {};
  }

  /** Takes note of a call that has succeeded. */
  async note(method: DescMethod, request: object, response: object, used?: SignIn): Promise<void> {
    if (givesTokens(method) && method !== refreshToken) {
      await this.signIns.adopt(response as Tokens);
    } else if (method === renamePlayer) {
      await this.signIns.rename((response as { player: Player }).player);
    } else if (used && (method === deleteAccount || method === signOut)) {
      const { deviceId, allDevices } = request as Partial<SignOutRequest>;
      if (!deviceId || allDevices) await this.signIns.forget(used);
    }
  }
}
