// Turns clicks into one of the legal actions. It knows where each kind of action points on the
// board, and nothing about what is allowed: that is whatever the server has listed.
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
  /** Set once an action has been chosen. Clicks then change nothing, so what shows is what goes. */
  frozen = false;
  #choose;
  #changed;

  /** `choose(offer)` follows the click that settles an action, and `changed()` every other. */
  constructor(game, finalIndexes, choose, changed) {
    const stacks = [...stacksBySpace(game.board)];
    const spaceOf = new Map(stacks.flatMap(([space, dice]) => dice.map((die) => [die.id, space])));
    this.offers = game.legalActions.map((action, index) => {
      const { case: kind, value: fields = {} } = action.kind;
      const [label, final] = [game.actionLabels[index], finalIndexes.includes(index)];
      return { action, index, kind, fields, label, final, paths: pathsOf(kind, fields, spaceOf) };
    });
    this.#choose = choose;
    this.#changed = changed;
  }

  /** For a view in which there is nothing to choose. */
  static none(game) {
    return new Moves({ ...game, legalActions: [] }, []);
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
    return this.ofKind("reroll").find((offer) => same(offer.fields.dice));
  }

  ofKind(kind) {
    return this.offers.filter((offer) => offer.kind === kind);
  }

  onCard(type, id) {
    return this.offers.filter(
      ({ kind, fields }) => CARD_TYPES[kind] === type && fields[type] === id,
    );
  }

  /** The offers that are still open after clicks on these targets. */
  through(...targets) {
    return this.#along([...this.picks, ...targets]);
  }

  /** The offer that a click on this target would make, with no more to choose. */
  settledBy(target) {
    const [offer, another] = this.through(target);
    const complete = offer?.paths.some((path) => path.length === this.picks.length + 1);
    return complete && !another ? offer : undefined;
  }

  hasPicked(target) {
    return this.picks.includes(target);
  }

  canHold(die) {
    const rerolls = this.ofKind("reroll").some((offer) => offer.fields.dice.includes(die.id));
    return rerolls || this.#along([`face:${die.face}`]).length > 0;
  }

  hold(die) {
    if (this.frozen) return;
    if (this.ofKind("reroll").length) {
      if (!this.marked.delete(die.id)) this.marked.add(die.id);
    } else {
      this.heldDie = this.heldDie === die.id ? 0 : die.id;
      this.picks = this.heldDie ? [`face:${die.face}`] : [];
    }
    this.#changed();
  }

  pick(target) {
    if (this.frozen) return;
    if (!this.through(target).length) return this.back();
    const settled = this.settledBy(target);
    this.picks.push(target);
    return settled ? this.make(settled) : this.#changed();
  }

  make(offer) {
    if (this.frozen) return;
    this.freeze();
    this.#choose(offer);
  }

  freeze() {
    this.frozen = true;
  }

  back() {
    if (this.frozen || !this.picks.length) return;
    this.picks.pop();
    if (!this.picks.length) this.heldDie = 0;
    this.#changed();
  }

  #along(picks, test = () => true) {
    const fits = (path) => picks.every((pick, index) => path[index] === pick) && test(path);
    return this.offers.filter((offer) => offer.paths.some(fits));
  }
}
