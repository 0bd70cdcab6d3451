// Turns clicks into one of the legal actions. It knows where each kind of action points on the
// board, and nothing about what is allowed: that is whatever the server has listed.
import { kindOf } from "../board/recent.js";
import { stacksBySpace } from "../board/scene.js";

const CARD_TYPES = {
  brew: "potion",
  drink: "potion",
  reserve: "potion",
  train: "creature",
  release: "creature",
};

/** The ways to pick an action, each a list of targets in the order of clicking. */
function pathsOf(kind, fields, spaceOf) {
  const at = (die) => `space:${spaceOf.get(die)}`;
  switch (kind) {
    case "place":
      return [[`face:${fields.face}`, `space:${fields.space}`]];
    case "turnDie":
      return [[`face:${fields.face}`]];
    case "scorch":
      return [[`space:${fields.space}`]];
    case "move":
      return [[at(fields.die), `space:${fields.space}`]];
    case "swap":
      return [
        [at(fields.die), at(fields.otherDie)],
        [at(fields.otherDie), at(fields.die)],
      ];
    case "setAside":
    case "takeBack":
      return [[at(fields.die)]];
    case "brew":
    case "drink":
    case "reroll":
      return [];
    default:
      return [[]];
  }
}

export class Moves {
  /** The targets that have been clicked so far. */
  picks = [];
  /** The id of the pool die in hand, among those with the picked face. */
  heldDie = 0;
  /** The ids of the pool dice that are marked for a reroll. */
  marked = new Set();

  /** `submit(offer)` sends an action, and `changed()` follows every other click. */
  constructor(game, submit, changed) {
    const stacks = [...stacksBySpace(game.board)];
    const spaceOf = new Map(stacks.flatMap(([space, dice]) => dice.map((die) => [die.id, space])));
    this.offers = (game.legalActions ?? []).map((action, index) => {
      const kind = kindOf(action);
      const paths = pathsOf(kind, action[kind], spaceOf);
      return { action, index, kind, paths, label: game.actionLabels[index] };
    });
    this.make = submit;
    this.changed = changed;
  }

  /** Whether the next click belongs on a space. */
  get aiming() {
    const next = (path) => path[this.picks.length]?.startsWith("space:");
    return this.#along(this.picks, next).length > 0;
  }

  /** The offers that need no more picking, and are shown as buttons. */
  get ready() {
    return this.#along(this.picks, (path) => path.length === this.picks.length);
  }

  /** The offer to reroll exactly the marked dice, if there is one. */
  get reroll() {
    const { marked } = this;
    const same = (dice) => dice.length === marked.size && dice.every((id) => marked.has(id));
    return this.ofKind("reroll").find((offer) => same(offer.action.reroll.dice));
  }

  ofKind(kind) {
    return this.offers.filter((offer) => offer.kind === kind);
  }

  onCard(type, id) {
    return this.offers.filter(
      ({ kind, action }) => CARD_TYPES[kind] === type && action[kind][type] === id,
    );
  }

  /** The offers that are still open after clicks on these targets. */
  through(...targets) {
    return this.#along([...this.picks, ...targets]);
  }

  hasPicked(target) {
    return this.picks.includes(target);
  }

  canHold(die) {
    const rerolls = this.ofKind("reroll").some((offer) =>
      offer.action.reroll.dice.includes(die.id),
    );
    return rerolls || this.#along([`face:${die.face}`]).length > 0;
  }

  hold(die) {
    if (this.ofKind("reroll").length) {
      if (!this.marked.delete(die.id)) this.marked.add(die.id);
    } else {
      this.heldDie = this.heldDie === die.id ? 0 : die.id;
      this.picks = this.heldDie ? [`face:${die.face}`] : [];
    }
    this.changed();
  }

  /** Makes the move if this click settles it. One with a price waits to be confirmed. */
  pick(target) {
    const offers = this.through(target);
    if (!offers.length) return this.back();
    this.picks.push(target);
    const [only] = this.ready;
    if (only && offers.length === 1 && !only.action.place?.pay) return this.make(only);
    return this.changed();
  }

  back() {
    this.picks.pop();
    if (!this.picks.length) this.heldDie = 0;
    this.changed();
  }

  #along(picks, test = () => true) {
    const fits = (path) => picks.every((pick, index) => path[index] === pick) && test(path);
    return this.offers.filter((offer) => offer.paths.some(fits));
  }
}
