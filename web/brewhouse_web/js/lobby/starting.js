// The ways to start a game from the lobby.
import { newRequestId } from "../api/bytes.js";
import { call } from "../api/calls.js";
import { ask, checkField, selectField } from "../shell/forms.js";
import { goTo, html } from "../shell/screen.js";
import { BOT_CHOICES, SEAT_COUNTS, settingsFields, settingsFrom } from "./settings.js";
import { enterTable } from "./table-page.js";

const BOT_FILL_SECONDS = 30;

async function playBots(opponents, values) {
  const request = { requestId: newRequestId(), opponents, settings: settingsFrom(values) };
  goTo(`/game/${(await call("TableService/CreateBotGame", request)).gameId}`);
}

export const playBotNow = () => playBots(["BOT_LEVEL_HEURISTIC"], { clock: "relaxed" });

export function askForBots(rulesets) {
  const fields = () => html`
    <div class="pair">
      ${selectField("Skill", "level", BOT_CHOICES, "BOT_LEVEL_HEURISTIC")}
      ${selectField(
        "How many",
        "count",
        [1, 2, 3].map((count) => [count, count]),
      )}
    </div>
    ${settingsFields(rulesets, { clock: "relaxed" })}
  `;
  ask("Choose your bots", fields, "Start the game", (values) =>
    playBots(Array(Number(values.count)).fill(values.level), values),
  );
}

export function askForQueue(rulesets) {
  const fields = () => html`
    ${selectField("Table size", "sizes", [["2,3,4", "Any"], ...SEAT_COUNTS])}
    ${settingsFields(rulesets, { publicOnly: true })} ${checkField("Rated", "rated")}
    ${checkField(`Let bots fill in after ${BOT_FILL_SECONDS} seconds`, "bots")}
  `;
  ask("Find players", fields, "Join the queue", async (values) => {
    await call("MatchmakingService/CreateTicket", {
      requestId: newRequestId(),
      playerCounts: values.sizes.split(",").map(Number),
      settings: settingsFrom(values),
      botFill: values.bots && { afterSeconds: BOT_FILL_SECONDS },
    });
    goTo("/queue");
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
      requestId: newRequestId(),
      seatCount: Number(values.seats),
      settings: settingsFrom(values),
    };
    enterTable((await call("TableService/CreateTable", request)).table);
  });
}
