// Follows the table of labels in docs/log-format.md through a game's events.
import { BrokenLog } from "../fairness/checked-log.js";
import { draw } from "../fairness/hashes.js";
import { type Action, Character, type Event, type Event_DiceRolled, Face } from "../gen/api.js";

const FORAGE = [Face.LEAF, Face.STONE, Face.BRANCH];
const ELEMENT = [Face.WATER, Face.FIRE, Face.WIND];

/** As much of a ruleset's document as the draws depend on. */
export interface Cards {
  name: string;
  numbers: { forage_dice: number; element_dice: number };
  forests: { min_players: number }[];
  potions: unknown[];
  creatures: { season: string }[];
}

const idsOf = <T>(cards: T[], test: (card: T) => boolean) =>
  cards.flatMap((card, index) => (test(card) ? [index + 1] : []));

function insist(holds: boolean, problem: string): void {
  if (!holds) throw new BrokenLog(problem);
}

export class Dealer {
  draws = 0;
  #round = 0;
  #revealed = 0;
  readonly #drunk = new Set<number>();
  readonly #labels = new Set<string>();
  readonly #counts = new Map<string, number>();
  readonly #decks = new Map<string, number[]>();
  readonly #characters = [Character.TAMER, Character.ALCHEMIST, Character.WARDEN, Character.CLIMBER];

  constructor(
    private readonly cards: Cards,
    private readonly seed: Uint8Array,
    private readonly entropy: Uint8Array[],
    private readonly firstSeat: number | undefined,
  ) {
    this.#decks.set("potion", idsOf(cards.potions, () => true));
    this.#decks.set("forest", idsOf(cards.forests, (card) => card.min_players <= entropy.length));
    for (const season of ["spring", "summer", "fall", "winter"]) {
      this.#decks.set(`creature/${season}`, idsOf(cards.creatures, (card) => card.season === season));
    }
  }

  /** Throws BrokenLog if the event shows a draw that the seed and the entropy don't give. */
  see({ kind }: Event, action: Action | undefined): void {
    switch (kind.case) {
      case "characterDealt":
        return this.#expect(kind.value.character, `character/${kind.value.seat}`, this.#characters);
      case "roundStarted":
        this.#round += 1;
        if (this.#round > 1) return;
        if (this.firstSeat !== undefined) {
          return insist(kind.value.firstSeat === this.firstSeat, "Another seat starts than version 1 names.");
        }
        return this.#expect(kind.value.firstSeat, "first-seat", [...this.entropy.keys()]);
      case "forestDealt":
        return this.#expectCard(kind.value.forest, "forest");
      case "potionDealt":
        if (!kind.value.revealed) return this.#expectCard(kind.value.potion, "potion");
        return insist(kind.value.potion === this.#revealed, "That Potion was not drawn.");
      case "potionRevealed":
        return this.#expectCard((this.#revealed = kind.value.potion), "potion");
      case "potionDrunk":
        return void this.#drunk.add(kind.value.potion);
      case "potionsRecycled": {
        const wereDrunk = kind.value.potions.every((potion) => this.#drunk.delete(potion));
        insist(wereDrunk, "A Potion that nobody drank goes back to the deck.");
        const deck = [...this.#decks.get("potion")!, ...kind.value.potions];
        return void this.#decks.set("potion", deck.sort((one, other) => one - other));
      }
      case "creatureShown": {
        const { creature } = kind.value;
        return this.#expectCard(creature, `creature/${this.cards.creatures[creature - 1]?.season}`);
      }
      case "diceRolled":
        return this.#expectRoll(kind.value, action);
    }
  }

  #expectRoll({ seat, dice, faces, cause }: Event_DiceRolled, action: Action | undefined): void {
    const reroll = cause ? this.#count("reroll") + 1 : 0;
    const { forage_dice: forage, element_dice: element } = this.cards.numbers;
    // A server that could pick which dice are rolled could pick their labels, and so their faces.
    const count = forage + element;
    const asked = action?.kind.case === "reroll" ? action.kind.value.dice : [];
    insist(
      dice.every((die) => Math.ceil(die / count) - 1 === seat) &&
        (cause ? `${dice}` === `${asked}` : dice.length === count),
      "Those are not the dice that were to be rolled.",
    );
    dice.forEach((die, index) => {
      const sides = (die - 1) % (forage + element) < forage ? FORAGE : ELEMENT;
      this.#expect(faces[index], `roll/${this.#round}/${seat}/${die}/${reroll}`, [...sides]);
    });
  }

  #expectCard(card: number, deck: string): void {
    this.#expect(card, `${deck}/${this.#count(deck)}`, this.#decks.get(deck) ?? []);
  }

  #expect(shown: number | undefined, label: string, options: number[]): void {
    const isNew = options.length > 0 && !this.#labels.has(label);
    if (!isNew || shown !== options.splice(draw(this.seed, this.entropy, label, options.length), 1)[0]) {
      throw new BrokenLog(`The draw ${label} is not what the seed and the entropy give.`);
    }
    this.#labels.add(label);
    this.draws += 1;
  }

  /** How often it was counted before. */
  #count(name: string): number {
    const before = this.#counts.get(name) ?? 0;
    this.#counts.set(name, before + 1);
    return before;
  }
}
