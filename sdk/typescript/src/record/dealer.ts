// Follows the table of labels in docs/log-format.md through a game's events.
import { BrokenLog } from "../fairness/checked-log.js";
import { draw } from "../fairness/hashes.js";
import { Character, type Event, type Event_DiceRolled, Face } from "../gen/api.js";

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

export class Dealer {
  draws = 0;
  #round = 0;
  readonly #labels = new Set<string>();
  readonly #counts = new Map<string, number>();
  readonly #decks = new Map<string, number[]>();
  readonly #characters = [Character.TAMER, Character.ALCHEMIST, Character.WARDEN, Character.CLIMBER];

  constructor(
    private readonly cards: Cards,
    private readonly seed: Uint8Array,
    private readonly entropy: Uint8Array[],
  ) {
    this.#decks.set("potion", idsOf(cards.potions, () => true));
    this.#decks.set("forest", idsOf(cards.forests, (card) => card.min_players <= entropy.length));
    for (const season of ["spring", "summer", "fall", "winter"]) {
      this.#decks.set(`creature/${season}`, idsOf(cards.creatures, (card) => card.season === season));
    }
  }

  /** Throws BrokenLog if the event shows a draw that the seed and the entropy don't give. */
  see({ kind }: Event): void {
    switch (kind.case) {
      case "characterDealt":
        return this.#expect(kind.value.character, `character/${kind.value.seat}`, this.#characters);
      case "roundStarted":
        this.#round += 1;
        if (this.#round > 1) return;
        return this.#expect(kind.value.firstSeat, "first-seat", [...this.entropy.keys()]);
      case "forestDealt":
        return this.#expectCard(kind.value.forest, "forest");
      case "potionDealt":
        return kind.value.revealed ? undefined : this.#expectCard(kind.value.potion, "potion");
      case "potionRevealed":
        return this.#expectCard(kind.value.potion, "potion");
      case "potionsRecycled": {
        const deck = [...this.#decks.get("potion")!, ...kind.value.potions];
        return void this.#decks.set("potion", deck.sort((one, other) => one - other));
      }
      case "creatureShown": {
        const { creature } = kind.value;
        return this.#expectCard(creature, `creature/${this.cards.creatures[creature - 1]?.season}`);
      }
      case "diceRolled":
        return this.#expectRoll(kind.value);
    }
  }

  #expectRoll({ seat, dice, faces, cause }: Event_DiceRolled): void {
    const reroll = cause ? this.#count("reroll") + 1 : 0;
    const { forage_dice: forage, element_dice: element } = this.cards.numbers;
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
