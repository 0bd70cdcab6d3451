// One view of a game, with what the drawing code needs to look up in it.
import { seatNames } from "../api/players.js";
import { html } from "../shell/screen.js";
import { emblem } from "./pieces.js";
import { recentEntries, touchedSpaces } from "./recent.js";

export class Scene {
  /** `entries` reach to the view's version. Without `moves`, nothing can be played. */
  constructor(game, ruleset, entries, moves = null) {
    this.game = game;
    this.board = game.board;
    this.ruleset = ruleset;
    this.entries = entries;
    this.moves = moves;
    this.names = seatNames(game.seats);
    // A replay goes step by step, so there only the last step with something to tell is news.
    this.recent = moves
      ? recentEntries(entries, game.yourSeat)
      : entries.filter((entry) => entry.lines).slice(-1);
    this.touched = touchedSpaces(this.recent);
    this.stacks = stacksBySpace(game.board);
    this.scorched = new Set(game.board?.forests.flatMap((slot) => slot.scorched ?? []));
  }

  hand(seat) {
    return this.game.hands?.find((hand) => hand.seat === seat);
  }

  /** A seat's VP, and whether Potions that we can't see come on top of them. */
  score(seat) {
    const { score = {}, handSize, drunkCount } = this.board.seats[seat];
    const hand = this.hand(seat);
    const potions = hand ? (hand.points ?? 0) : (score.potions ?? 0);
    const points = (score.total ?? 0) - (score.potions ?? 0) + potions;
    return { points, more: !hand && Boolean(handSize || drunkCount) };
  }

  who(seat) {
    return html`<span class="who">${emblem(seat)}<bdi>${this.names[seat]}</bdi></span>`;
  }

  /** One of the server's sentences, with names in place of "Seat 1" and so on. */
  say({ text, arguments: values = {} }) {
    const seats = [values.seat, values.other_seat].filter(Boolean).map(Number);
    return text.split(/(Seat \d)/).map((part) => {
      const seat = seats.find((each) => part === `Seat ${each + 1}`);
      return seat === undefined ? part : this.who(seat);
    });
  }
}

/** The dice on each occupied space, from the bottom up. */
export function stacksBySpace(board) {
  const places = board ? [board.village, ...board.forests, ...board.seats] : [];
  const stacks = places.flatMap((place) => place?.stacks ?? []);
  return new Map(stacks.map((stack) => [stack.space, stack.dice]));
}
