// One view of a game, with what the drawing code needs to look up in it.
import { seatNames } from "../players/names.js";
import { html } from "../shell/screen.js";
import { targetsOf } from "./advice.js";
import { emblem } from "./pieces.js";
import { recentEntries, touchedSpaces } from "./recent.js";

export class Scene {
  /**
   * `entries` reach to the view's version, and `advice` is an action to mark. The rest is for a game
   * that is under way: the `moves` on offer, the `unsentEvents` of a draft, the `connected` seats,
   * the `deadlineMs` of the running clock, whether its `timeIsLow`, and whether the page is `waiting`
   * for the server.
   */
  constructor(game, ruleset, entries, { unsentEvents = [], ...live } = {}) {
    Object.assign(this, { game, ruleset, entries }, live);
    this.board = game.board;
    this.names = seatNames(game.seats);
    // A replay goes step by step, so there only the last step is news.
    this.recent = live.moves ? recentEntries(entries, game.yourSeat) : entries.slice(-1);
    this.touched = touchedSpaces(this.recent.flatMap((entry) => entry.content.events));
    this.unsent = touchedSpaces(unsentEvents);
    this.stacks = stacksBySpace(game.board);
    this.advised = targetsOf(this.advice, this.stacks);
    this.scorched = new Set(game.board?.forests.flatMap((slot) => slot.scorched));
  }

  hand(seat) {
    return this.game.hands.find((hand) => hand.seat === seat);
  }

  /** A seat's VP, and whether Potions that we can't see come on top of them. */
  score(seat) {
    const { score, handSize, drunkCount } = this.board.seats[seat];
    const hand = this.hand(seat);
    const potions = hand?.points ?? score.potions;
    return {
      points: score.total - score.potions + potions,
      bySource: { ...score, potions },
      more: !hand && Boolean(handSize || drunkCount),
    };
  }

  isAway(seat) {
    const { playerId } = this.game.seats[seat];
    const absent = this.connected && !this.connected.includes(seat);
    return Boolean(playerId && absent) && seat !== this.game.yourSeat;
  }

  who(seat) {
    return html`<span class="who">${emblem(seat)}<bdi>${this.names[seat]}</bdi></span>`;
  }

  /** One of the server's sentences, with names in place of "Seat 1" and so on. */
  say({ text, arguments: values }) {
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
  const stacks = places.flatMap((place) => place.stacks);
  return new Map(stacks.map((stack) => [stack.space, stack.dice]));
}
