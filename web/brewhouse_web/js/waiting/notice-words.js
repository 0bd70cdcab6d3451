// A notice in words, for the page and for the service worker. Both give its fields as JSON has them.
const TOURNAMENT_NEWS = {
  TOPIC_CHECK_IN_OPEN: () => "Check-in for your tournament is open.",
  TOPIC_STARTED: () => "Your tournament has started.",
  TOPIC_START_MISSED: () => "Your tournament has not started, since too few players were there.",
  TOPIC_RESCHEDULED: () => "Your tournament's start time has changed.",
  TOPIC_PLACE_GIVEN: () => "You have a place in a tournament.",
  TOPIC_PLACE_LOST: () => "You no longer have a place in your tournament.",
  TOPIC_LATECOMER: () => "A latecomer waits for a judge to admit them.",
  TOPIC_NEEDS_RULING: ({ round, table }) => `Table ${table} of round ${round} needs a judge.`,
  TOPIC_RESULT_CHANGED: ({ round, table }) => `A judge has ruled on the result at table ${table} of round ${round}.`,
  TOPIC_TIME_CALLED: () => "Time is called. Your game ends once every seat has had as many turns.",
  TOPIC_UNPAIRED: ({ round }) => `A judge has taken back the pairings of round ${round}.`,
  TOPIC_FINISHED: () => "Your tournament has finished.",
  TOPIC_CANCELLED: () => "Your tournament was cancelled.",
  TOPIC_ROUND_COMPLETE: ({ round }) => `Round ${round} is complete, and the next waits for a judge.`,
};
// The tournament's page may have the entrant or the table on a later page of its lists.
const EASILY_MISSED = ["TOPIC_LATECOMER", "TOPIC_NEEDS_RULING"];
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
  pairing: ({ round, table }) => `Round ${round} of your tournament: ${table ? `you are at table ${table}` : "you have a bye"}.`,
  tournamentNews: (news) => TOURNAMENT_NEWS[news.topic]?.(news) ?? "Your tournament has news.",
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
export function aboutNotice(kind, fields = {}) {
  const { tableId, gameId, tournamentId } = fields;
  const [page, topic] =
    Object.entries({ table: tableId, game: gameId, tournament: tournamentId }).find(([, id]) => id) ?? [];
  const path = PATHS[kind] ?? (page ? `/${page}/${topic}` : "/");
  const words = WORDS[kind] ?? "There is news for you.";
  const easilyMissed = EASILY_MISSED.includes(fields.topic);
  return { words: typeof words === "function" ? words(fields) : words, path, topic, easilyMissed };
}
