// The ways to start a game from the lobby.
import { BotLevel, create, GameSettingsSchema } from "../../vendor/brewhouse.js";
import { listRulesets } from "../board/rulesets.js";
import { client } from "../client.js";
import { chosenTerms } from "../fairness/joining.js";
import { playerName } from "../players/names.js";
import { ask, checkField, selectField } from "../shell/forms.js";
import { goTo, html } from "../shell/screen.js";
import { named } from "../shell/words.js";
import { enterTable, noteTicket } from "../waiting/expected.js";
import { BOT_CHOICES, SEAT_COUNTS, settingsFields, settingsFrom } from "./settings.js";

const BOT_FILL_SECONDS = 30;

async function playBots(opponents, values) {
  const request = { opponents, settings: settingsFrom(values) };
  const { gameId } = await client.table.createBotGame(request);
  const settings = create(GameSettingsSchema, request.settings);
  chosenTerms.set(gameId, { settings, seatCounts: [1 + opponents.length] });
  goTo(`/game/${gameId}`);
}

export const playBotNow = () => playBots([BotLevel.HEURISTIC], { clock: "relaxed" });

export function askForBots(rulesets) {
  const fields = () => html`
    <div class="pair">
      ${selectField("Skill", "level", BOT_CHOICES, BotLevel.HEURISTIC)}
      ${selectField(
        "How many",
        "count",
        [1, 2, 3].map((count) => [count, count]),
      )}
    </div>
    ${settingsFields(rulesets, { clock: "relaxed" })}
  `;
  ask("Choose your bots", fields, "Start the game", (values) =>
    playBots(Array(Number(values.count)).fill(Number(values.level)), values),
  );
}

export function askForQueue(rulesets) {
  const fields = () => html`
    ${selectField("Table size", "sizes", [["2,3,4", "Any"], ...SEAT_COUNTS])}
    ${settingsFields(rulesets, { publicOnly: true })} ${checkField("Rated", "rated")}
    ${checkField(`Let bots fill in after ${BOT_FILL_SECONDS} seconds. A game with a bot is not rated.`, "bots")}
  `;
  ask("Find players", fields, "Join the queue", async (values) => {
    const { ticket } = await client.matchmaking.createTicket({
      playerCounts: values.sizes.split(",").map(Number),
      settings: settingsFrom(values),
      botFill: values.bots && { afterSeconds: BOT_FILL_SECONDS },
    });
    noteTicket(ticket);
    goTo(`/queue/${ticket.id}`);
  });
}

export function askForTable(rulesets) {
  const fields = () => html`
    ${selectField("Seats", "seats", SEAT_COUNTS, 4)} ${settingsFields(rulesets)}
    ${checkField("Rated", "rated")}
    ${checkField("Private: not listed, and nobody can watch", "private")}
  `;
  ask("Make a table", fields, "Open the table", async (values) => {
    const request = {
      seatCount: Number(values.seats),
      settings: settingsFrom(values),
    };
    enterTable((await client.table.createTable(request)).table);
  });
}

export async function askToChallenge(playerId, signal) {
  const rulesets = await listRulesets(signal);
  const fields = () => html`${settingsFields(rulesets)} ${checkField("Rated", "rated")}`;
  ask(html`Challenge ${named(playerName(playerId))}`, fields, "Send the challenge", async (values) => {
    const request = { playerId, settings: settingsFrom(values) };
    enterTable((await client.table.challengePlayer(request)).table);
  });
}
