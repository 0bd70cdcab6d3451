// The cards that a game's ids stand for.
import { client, until } from "../client.js";

export async function loadRuleset(hash, signal) {
  const ruleset = await client.ruleset(hash, until(signal));
  return {
    ...ruleset,
    forest: (id) => ruleset.forests[id - 1],
    potion: (id) => ruleset.potions[id - 1],
    creature: (id) => ruleset.creatures[id - 1],
    character: (which) => ruleset.characters.find((card) => card.character === which),
  };
}

export async function listRulesets(signal) {
  return (await client.game.listRulesets({}, until(signal))).rulesets;
}
