// Fetches the expert's review of a finished game, which the server makes when first asked.
import { client } from "../client.js";
import { redraw } from "../shell/screen.js";

const POLL_MS = 1000;

export class Review {
  /** From 0 to 1, once it has been asked for. */
  progress;
  /** The GameReview, once it is made. */
  made;
  /** Why the latest try came to nothing. */
  error;

  constructor(gameId, signal) {
    Object.assign(this, { gameId, signal });
  }

  /** The mistake that was made from this version. */
  mistakeAt(version) {
    return this.made?.mistakes.find((mistake) => mistake.version === version + 1);
  }

  async fetch() {
    const { gameId, signal } = this;
    Object.assign(this, { progress: this.progress ?? 0, error: undefined });
    redraw();
    try {
      while (!this.made) {
        const { review, progress } = await client.game.getGameReview({ gameId, includeText: true }, { signal });
        Object.assign(this, { made: review, progress });
        redraw();
        if (!review) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      }
    } catch (error) {
      this.error = error;
      redraw();
    }
  }
}
