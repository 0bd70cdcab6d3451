// A notice in words, for the page and for the service worker.
const WORDS = {
  matchFound: "A game is waiting for you to join.",
  revealDue: "Everyone is here. Open your game to start it.",
  yourTurn: "It is your move.",
  timeLow: "Your time is running out.",
  gameOver: "A game of yours has ended.",
  invitation: "You are invited to a game.",
  rematchOffer: "You are offered a rematch.",
  invitationWithdrawn: "An invitation to you was withdrawn.",
  invitationDeclined: "Your invitation was declined.",
  tableFull: "Your table is full. Start the game!",
  tableClosed: "Your seat at a table is gone.",
  ticketExpired: "You are no longer in the queue.",
  friendRequest: "Somebody would like to be your friend.",
  friendAdded: "You have a new friend.",
  recoveryCodeIssued: "An admin has made a code that signs in to your account.",
  tournamentInvitation: "You are invited to a tournament.",
  pairing: "Your tournament's next round is paired.",
};
const PATHS = {
  invitationWithdrawn: "/",
  invitationDeclined: "/",
  tableClosed: "/",
  friendRequest: "/friends",
  friendAdded: "/friends",
  recoveryCodeIssued: "/account",
};

/** Its `words`, the `path` of the page to look at, and the `topic` that later notices may share. */
export function aboutNotice(kind, { tableId, gameId, tournamentId } = {}) {
  const [page, topic] =
    Object.entries({ table: tableId, game: gameId, tournament: tournamentId }).find(([, id]) => id) ?? [];
  const path = PATHS[kind] ?? (page ? `/${page}/${topic}` : "/");
  return { words: WORDS[kind] ?? "There is news for you.", path, topic };
}
