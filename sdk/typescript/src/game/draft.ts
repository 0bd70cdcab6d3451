import { equals } from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import { type CallError, hasCode } from "../errors.js";
import {
  type Action,
  type ActionEffect,
  ActionSchema,
  type Game,
  type PreviewActionsResponse,
} from "../gen/api.js";
import type { SavedDraft } from "../saved/drafts.js";

/**
 * Only a "ready" draft can be changed. The three before it wait for the server, through any outage,
 * and the last two are for good: "dropped" is one whose game moved on, or whose session closed.
 */
export type DraftState = "loading" | "previewing" | "sending" | "ready" | "sent" | "dropped";

/** What a draft needs of its session. */
export interface DraftContext {
  saved: SavedDraft;
  newRequestId(): string;
  preview(actions: Action[]): Promise<PreviewActionsResponse>;
  submit(actions: Action[], requestId: string): Promise<void>;
  /** The server says that the game is no longer where the draft starts. */
  stale(): void;
  changed(): void;
}

const MOST_ACTIONS = 32;

/** Actions that a player has chosen and not yet sent, and so can still undo. */
export class Draft {
  #state: DraftState = "loading";
  #actions: Action[] = [];
  /** After none of the actions, after the first, and so on. */
  #previews: PreviewActionsResponse[] = [];
  #length = 0;
  #pending: Action | undefined;
  #refusal: CallError | undefined;
  readonly #context: DraftContext;

  /** @internal */
  constructor(
    /** The view that the draft starts from. */
    readonly start: Game,
    context: DraftContext,
  ) {
    this.#context = context;
  }

  get state(): DraftState {
    return this.#state;
  }

  /** What `submit` would send. */
  get actions(): Action[] {
    return this.#actions.slice(0, this.#length);
  }

  /** The action that is being added, while the draft is "previewing". */
  get pending(): Action | undefined {
    return this.#pending;
  }

  /** What the actions would do. Undefined until the draft has loaded. */
  get preview(): PreviewActionsResponse | undefined {
    return this.#previews[this.#length];
  }

  /** The view to draw, and to choose the next action from. It is from before a final action. */
  get game(): Game {
    return this.preview?.game ?? this.start;
  }

  /** What each of `actions` is certain to do. */
  get effects(): ActionEffect[] {
    return this.preview?.effects ?? [];
  }

  /** Whether nothing can be added: the last action must be sent, or undone. */
  get final(): boolean {
    return Boolean(this.preview?.final) || this.#length === MOST_ACTIONS;
  }

  /** Why the server refused the latest step, if it did. */
  get refusal(): CallError | undefined {
    return this.#refusal;
  }

  get canUndo(): boolean {
    return this.#state === "ready" && this.#length > 0;
  }

  get canRedo(): boolean {
    return this.#state === "ready" && this.#length < this.#actions.length;
  }

  /** Whether one of `game.legalActions`, given as itself or by its index, would be final. */
  isFinal(action: Action | number): boolean {
    const chosen = this.#resolve(action);
    const isChosen = (index: number) => equals(ActionSchema, this.#resolve(index), chosen);
    return this.preview?.finalIndexes.some(isChosen) ?? false;
  }

  /**
   * Adds one of `game.legalActions`, given as itself or by its index. False if the draft is not
   * "ready", is final, or was dropped meanwhile. After an error it is as it was.
   */
  async add(action: Action | number): Promise<boolean> {
    if (this.#state !== "ready" || this.final) return false;
    this.#pending = this.#resolve(action);
    const actions = [...this.actions, this.#pending];
    const answered = await this.#ask("previewing", async () => {
      await this.#context.saved.save({ actions });
      const preview = await this.#context.preview(actions);
      if (this.isOver) return;
      this.#previews = [...this.#previews.slice(0, actions.length), preview];
      this.#actions = actions;
      this.#length = actions.length;
      this.#become("ready");
    });
    return answered && !this.isOver;
  }

  /** Steps back, with no call. False unless `canUndo`. */
  undo(): boolean {
    return this.canUndo && this.#stepTo(this.#length - 1);
  }

  /** Steps forward again, with no call. False unless `canRedo`. */
  redo(): boolean {
    return this.canRedo && this.#stepTo(this.#length + 1);
  }

  /** Makes all the actions, exactly once. False if it is empty, not "ready", or came too late. */
  async submit(): Promise<boolean> {
    return this.canUndo && this.#send(this.#context.newRequestId());
  }

  /** @internal */
  get isOver(): boolean {
    return this.#state === "sent" || this.#state === "dropped";
  }

  /** @internal Goes on from what was saved, and sends again a submission that had no answer. */
  async load(): Promise<void> {
    const { saved, preview } = this.#context;
    const { actions, requestId } = await saved.load();
    const answered = await this.#ask("loading", async () => {
      const previews = [await preview([])];
      try {
        for (const length of actions.keys())
          previews.push(await preview(actions.slice(0, length + 1)));
      } catch (error) {
        // Only damaged storage can hold an action that isn't legal here.
        if (!hasCode(error, Code.InvalidArgument)) throw error;
      }
      this.#previews = previews;
      this.#length = previews.length - 1;
      this.#actions = actions.slice(0, this.#length);
    });
    if (!answered || this.isOver) return;
    if (!requestId || this.#length < actions.length) return this.#become("ready");
    // Nobody awaits this one, so a refusal is only shown as `refusal`.
    await this.#send(requestId).catch(() => {});
  }

  /** @internal */
  end(state: "sent" | "dropped"): void {
    if (!this.isOver) void this.#context.saved.discardUpTo(this.start.version);
    this.#state = state;
    this.#pending = undefined;
  }

  /** @internal Its session has closed. It stays saved, for the next one. */
  abandon(): void {
    if (!this.isOver) this.#state = "dropped";
  }

  #send(requestId: string): Promise<boolean> {
    const { actions } = this;
    return this.#ask("sending", async () => {
      await this.#context.saved.save({ actions, requestId });
      await this.#context.submit(actions, requestId);
      // The stream may have told of it first, and so have dropped this draft.
      this.end("sent");
      this.#context.changed();
    });
  }

  /** Holds the draft still while `work` asks the server. False if there will be no answer. */
  async #ask(state: DraftState, work: () => Promise<void>): Promise<boolean> {
    if (this.isOver) return false;
    this.#refusal = undefined;
    this.#become(state);
    try {
      await work();
      return true;
    } catch (error) {
      if (this.isOver || hasCode(error, Code.Canceled)) return false;
      if (hasCode(error, Code.Aborted)) {
        this.end("dropped");
        this.#context.stale();
        return false;
      }
      this.#refusal = error as CallError;
      if (state !== "loading") this.#stepTo(this.#length);
      throw error;
    }
  }

  #stepTo(length: number): true {
    this.#length = length;
    void this.#context.saved.save({ actions: this.actions });
    this.#become("ready");
    return true;
  }

  #become(state: DraftState): void {
    this.#state = state;
    if (state !== "previewing") this.#pending = undefined;
    this.#context.changed();
  }

  #resolve(action: Action | number): Action {
    const chosen = typeof action === "number" ? this.game.legalActions[action] : action;
    if (!chosen) throw new RangeError(`There is no legal action ${action}.`);
    return chosen;
  }
}
