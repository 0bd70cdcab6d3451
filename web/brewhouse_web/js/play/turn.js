// The player's draft as the page offers it: the moves that can follow, and when it is sent.
import { ActionSchema, equals } from "../../vendor/brewhouse.js";
import { askBeforeFinal } from "../shell/preferences.js";
import { drawNow } from "../shell/screen.js";
import { closeSheet } from "../shell/sheet.js";
import { clearToast, toast, toastError } from "../shell/toast.js";
import { Moves } from "./moves.js";

const MOVED_ON = "The game has moved on, so your steps were not sent.";

export class Turn {
  /** The state and the preview that `moves` were made for. */
  #seen = {};
  #ended = false;
  #changed;

  /** `changed()` is called when there is something else to click. */
  constructor(draft, signal, changed) {
    Object.assign(this, { draft, signal });
    this.moves = Moves.none(draft.game);
    this.#changed = changed;
  }

  get busy() {
    return this.draft.state !== "ready";
  }

  get sending() {
    return this.#seen.state === "sending";
  }

  /** Whether a final action waits to be confirmed. */
  get asking() {
    return this.draft.final && !this.busy;
  }

  /** Whether there are steps that would be lost if the clock ran out. */
  get unsent() {
    return this.lines.length > 0 && !this.sending;
  }

  /** The steps as sentences. One that the server has told nothing of goes by its label. */
  get lines() {
    const { actions, effects, pending, game } = this.draft;
    const untold = pending ?? (effects.at(-1)?.lines.length ? undefined : actions.at(-1));
    const label = game.actionLabels.filter(
      (_, index) => untold && equals(ActionSchema, game.legalActions[index], untold),
    );
    return [...effects.flatMap((effect) => effect.lines), ...label];
  }

  /** Catches up with the draft. */
  update() {
    const { state, preview, game, final } = this.draft;
    if (state === "sent" || state === "dropped") return this.#end();
    if (state === this.#seen.state && preview === this.#seen.preview) return;
    this.#seen = { state, preview };
    // The clicks that chose an action stay on show while the server is asked about it.
    if (state === "previewing") return;
    const choose = (offer) => this.#choose(offer);
    this.moves.freeze();
    this.moves = final
      ? Moves.none(game)
      : new Moves(game, preview?.finalIndexes ?? [], choose, this.#changed);
    if (this.busy) this.moves.freeze();
    else this.#changed();
  }

  async send() {
    if (this.busy) return;
    try {
      if (!(await this.draft.submit()) && !this.signal.aborted) toast(MOVED_ON, "refusal");
    } catch (error) {
      toastError(error);
    }
  }

  #end() {
    this.moves.freeze();
    // Whether a draft that was on its way arrived is for `send` to tell.
    if (this.unsent && !this.#ended) toast(MOVED_ON, "refusal");
    this.#ended = true;
  }

  async #choose({ action }) {
    closeSheet();
    clearToast();
    const adding = this.draft.add(action).catch(toastError);
    // At once, so that the click is never seen to have done nothing.
    drawNow();
    if ((await adding) && this.draft.final && !askBeforeFinal.get()) await this.send();
  }
}
