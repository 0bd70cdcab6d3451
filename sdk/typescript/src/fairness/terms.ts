// Compares a game with the one that its player chose.
import { equals } from "@bufbuild/protobuf";
import { type Create, type GameSettings, TimeControlSchema } from "../gen/api.js";
import { bytesToHex } from "./hashes.js";

/** Every edition of each built-in ruleset. `make protos` writes the rows. */
const RELEASED = new Map([
  ["standard", ["345a40d65dd7900c0dcaeae4c8356234a2385c7be2639f30eee5bdd0a1e41391", "67097b49d56800e2815fae2586370f27bb9705a732db19bbcd6e021a6ccb5367"]],
  ["tabletop", ["19132c0f83afb3e3273169d0cfaab83d3f269699e1ec47e86e862f193a560881", "27fa0fb95be6b3d02e8a28aa164c19db48122e198780ddca243079992205965a"]],
]);

export interface Terms {
  settings?: Partial<GameSettings>;
  /** Any of these would do. */
  seatCounts?: number[];
}

/** Whether other cards go by the name of a built-in ruleset. */
export const isNotTheBuiltIn = (name: string, hash: Uint8Array) =>
  RELEASED.get(name)?.includes(bytesToHex(hash)) === false;

/** Only what the player named is compared. */
export function differences(game: Create, { settings: chosen = {}, seatCounts }: Terms): string[] {
  const { ruleset = "", timeControl, characters, rated } = game.settings ?? {};
  const sameClock = timeControl && equals(TimeControlSchema, chosen.timeControl ?? timeControl, timeControl);
  return [
    chosen.ruleset && chosen.ruleset !== ruleset && "another ruleset",
    isNotTheBuiltIn(ruleset, game.rulesetHash) && `cards that are not the built-in ${ruleset}`,
    !sameClock && "another clock",
    chosen.characters === !characters && `${characters ? "" : "no "}Characters`,
    chosen.rated === !rated && `${rated ? "a" : "no"} rating at stake`,
    seatCounts?.includes(game.occupants.length) === false && `${game.occupants.length} seats`,
    game.sandbox && "a seed that somebody chose",
    game.firstSeat !== undefined && "a first seat that somebody chose",
  ].filter((found): found is string => Boolean(found));
}
