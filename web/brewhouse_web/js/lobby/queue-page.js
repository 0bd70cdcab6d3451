// Waiting in the queue.
import { TicketState } from "../../vendor/brewhouse.js";
import { client, follow, until } from "../client.js";
import { chosenTerms } from "../fairness/joining.js";
import { doing } from "../shell/forms.js";
import { noticeView } from "../shell/frame.js";
import { goTo, html, setTitle } from "../shell/screen.js";
import { settingsWords } from "./settings.js";

const EITHER = new Intl.ListFormat("en-GB", { type: "disjunction" });
const ENDINGS = {
  [TicketState.CANCELLED]: "You have left the queue.",
  [TicketState.REPLACED]: "You have queued again somewhere else.",
  [TicketState.EXPIRED]: "You were away for a while, and lost your place in the queue.",
};

export async function queuePage(visit) {
  const { ticket } = await client.matchmaking.getMyTicket({}, until(visit.signal));
  if (!ticket) throw new Error("You are not in the queue.");
  const request = { ticketId: ticket.id };
  // A game with a bot in it is never rated.
  const settings = { ...ticket.settings, rated: ticket.botFill ? undefined : ticket.settings.rated };
  let leaving = false;
  const hear = ({ ticket: { state, gameId } }) => {
    if (gameId) chosenTerms.set(gameId, { settings, seatCounts: ticket.playerCounts });
    if (gameId) goTo(`/game/${gameId}`, { replace: true });
    else if (state !== TicketState.WAITING && !leaving) {
      visit.fail(new Error(ENDINGS[state] ?? "The server can no longer make such a game."));
    }
  };
  const leave = doing(async () => {
    leaving = true;
    await client.matchmaking.cancelTicket(request, until(visit.signal));
    goTo("/", { replace: true });
  });
  follow(client.matchmaking.watchTicket(request, until(visit.signal)), hear).catch(visit.fail);
  setTitle("In the queue");
  return () => html`
    <div class="waiting">
      ${noticeView(
        "Looking for players…",
        html`
          <p>
            ${EITHER.format(ticket.playerCounts.map(String))} players<br />${settingsWords(ticket.settings)}
          </p>
          ${ticket.botFill && ticket.settings.rated ? html`<p>If a bot fills in, the game won't be rated.</p>` : ""}
          <p class="quiet">Keep this page open, and the game will start by itself.</p>
          <button @click=${leave}>Leave the queue</button>
        `,
      )}
    </div>
  `;
}
