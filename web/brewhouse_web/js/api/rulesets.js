// The cards that a game's ids stand for.
import { call } from "./calls.js";

const byHash = new Map();

export async function loadRuleset(hash, signal) {
  if (!byHash.has(hash)) {
    const { ruleset } = await call("GameService/GetRuleset", { hash }, signal);
    byHash.set(hash, {
      ...ruleset,
      forest: (id) => ruleset.forests[id - 1],
      potion: (id) => ruleset.potions[id - 1],
      creature: (id) => ruleset.creatures[id - 1],
      character: (which) => ruleset.characters.find((card) => card.character === which),
    });
  }
  return byHash.get(hash);
}

export async function listRulesets(signal) {
  const { rulesets = [] } = await call("GameService/ListRulesets", {}, signal);
  return rulesets;
}
