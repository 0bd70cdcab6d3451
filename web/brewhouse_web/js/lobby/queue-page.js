// Waiting in the queue.
import { TicketState } from "../../vendor/brewhouse.js";
import { client, follow, until } from "../client.js";
import { doing } from "../shell/forms.js";
import { noticeView } from "../shell/frame.js";
import { goTo, html, setTitle } from "../shell/screen.js";
import { noteTicket } from "../waiting/expected.js";
import { settingsWords } from "./settings.js";

const EITHER = new Intl.ListFormat("en-GB", { type: "disjunction" });
const ENDINGS = {
  [TicketState.CANCELLED]: "You have left the queue.",
  [TicketState.REPLACED]: "You have queued again somewhere else.",
  [TicketState.EXPIRED]: "You were away for a while, and lost your place in the queue.",
};

export async function queuePage(visit, ticketId) {
  const { getMyTicket, getTicket } = client.matchmaking;
  const options = until(visit.signal);
  const { ticket } = await (ticketId ? getTicket({ ticketId }, options) : getMyTicket({}, options));
  if (!ticket) throw new Error("You are not in the queue.");
  const request = { ticketId: ticket.id };
  const isSlow = ticket.settings.timeControl.kind.case === "correspondence";
  let leaving = false;
  const hear = (news) => {
    const [gameId, { state }] = [noteTicket(news.ticket), news.ticket];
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
          <p class="quiet">
            ${isSlow ? html`You keep your place for two weeks, with this page closed too. <a href="#/account">Turn on notifications</a> to hear when the game starts.` : "Keep this tab open, on any page, and you will be taken to the game."}
          </p>
          <button @click=${leave}>Leave the queue</button>
        `,
      )}
    </div>
  `;
}
