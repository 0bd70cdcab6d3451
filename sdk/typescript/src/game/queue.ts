import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import type { Services } from "../calls/services.js";
import { CallError, cancelled } from "../errors.js";
import { type CreateTicketRequestSchema, type Ticket, TicketState } from "../gen/api.js";

export type TicketRequest = MessageInitShape<typeof CreateTicketRequestSchema>;

const ENDINGS: Partial<Record<TicketState, string>> = {
  [TicketState.CANCELLED]: "You have left the queue.",
  [TicketState.REPLACED]: "You have queued again somewhere else.",
  [TicketState.EXPIRED]: "You were away for a while, and lost your place in the queue.",
};

export async function findGame(
  calls: Services["matchmaking"],
  request: TicketRequest,
  signal?: AbortSignal,
): Promise<string> {
  if (signal?.aborted) throw cancelled();
  // This isn't cut short by the signal, since a ticket that we never hear of can't be withdrawn.
  let ticket = (await calls.createTicket(request)).ticket!;
  const ticketId = ticket.id;
  for await (const news of calls.watchTicket({ ticketId }, { signal }))
    ticket = news.ticket ?? ticket;
  if (ticket.state === TicketState.WAITING) ticket = await withdraw(calls, ticketId);
  if (ticket.gameId) return ticket.gameId;
  if (signal?.aborted) throw cancelled();
  const message = ENDINGS[ticket.state] ?? "The server can no longer make such a game.";
  throw new CallError(Code.Aborted, message, { reason: "TICKET_ENDED" });
}

async function withdraw(calls: Services["matchmaking"], ticketId: string): Promise<Ticket> {
  const { ticket } = await calls.cancelTicket({ ticketId }).catch((error: CallError) => {
    if (error.reason !== "TICKET_MATCHED") throw error;
    return calls.getTicket({ ticketId });
  });
  return ticket!;
}
