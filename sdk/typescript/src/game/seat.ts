import type { CallOptions } from "../calls/caller.js";
import type { Services } from "../calls/services.js";
import type { CallError } from "../errors.js";
import type { Game } from "../gen/api.js";
import type { Receipts } from "../saved/receipts.js";

// The game is over, or goes on without us. It can still be followed.
const TOO_LATE = ["GAME_OVER", "SEAT_LEFT"];

/** Takes a player's seat with entropy of their own, and keeps the proof. A spectator has none. */
export class Seat {
  #settled = false;

  constructor(
    private readonly calls: Services["game"],
    private readonly receipts: Receipts,
    private readonly options: CallOptions,
  ) {}

  /** Joins if the view calls for it. The view has the commitment, which comes before our entropy. */
  async take(game: Game): Promise<void> {
    const seat = game.seats[game.yourSeat ?? -1];
    if (!seat) return;
    const needed = seat.joined
      ? !this.#settled && (await this.receipts.joinIsUnanswered(game.id))
      : !seat.departureReason && !game.result;
    this.#settled = true;
    if (!needed) return;
    const offer = await this.receipts.offer(game);
    try {
      const { receipt } = await this.calls.joinGame({ gameId: game.id, ...offer }, this.options);
      await this.receipts.keepJoining(receipt!);
    } catch (error) {
      if (!TOO_LATE.includes((error as CallError).reason)) throw error;
    }
  }

  async keepReceipt({ id: gameId, yourSeat }: Game): Promise<void> {
    if (yourSeat === undefined) return;
    const { receipt } = await this.calls.getReceipt({ gameId }, this.options);
    await this.receipts.keepLatest(receipt!);
  }
}
