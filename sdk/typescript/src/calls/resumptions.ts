// How each kind of stream goes on where it broke. Its fields say which kind it is.
import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import type { Entry, Game, Tournament, TournamentChanges } from "../gen/api.js";
import { mergeGame, mergeTournament } from "../merging.js";

export interface Resumption<Request, Response, Update = Response> {
  /** The request for all that has yet to be read. It is asked for at each opening. */
  request(): Request;
  /** Moves past a response, and gives what its reader gets. */
  take(response: Response): Update;
  /** Goes back to the start, since the server has lost our place. False if we are there. */
  rewind(): boolean;
}

export type Restartable<Response> = Response & {
  /** The server went back to a backup. Forget the earlier messages: this is the first again. */
  restarted?: true;
};

interface Position {
  afterVersion?: number;
  afterHash?: Uint8Array;
  afterCursor?: string;
  fromStart?: boolean;
}

interface News {
  entry?: Entry;
  cursor?: string;
  game?: Game | { $typeName: "" };
  tournament?: Tournament;
  changes?: TournamentChanges;
}

/** A stream with no position starts with the whole current state, so it is just opened again. */
export function resumptionOf<I extends DescMessage, O extends DescMessage>(
  request: MessageShape<I>,
): Resumption<MessageShape<I>, MessageShape<O>, Restartable<MessageShape<O>>> {
  const position = request as Position;
  const last: { game?: Game; tournament?: Tournament } = {};
  let restarted = false;
  return {
    request: () => request,

    take(response) {
      const news = response as News;
      if (news.cursor && "afterCursor" in position) position.afterCursor = news.cursor;
      if (news.entry && "afterHash" in position) {
        Object.assign(position, { afterVersion: news.entry.version, afterHash: news.entry.hash });
      }
      if (news.game?.$typeName === "brewhouse.v1.Game") {
        news.game = last.game = mergeGame(last.game, news.game);
      }
      if (news.tournament) {
        last.tournament = mergeTournament(last.tournament, news.tournament, news.changes);
        news.tournament = last.tournament;
      }
      if (restarted) Object.assign(response, { restarted });
      restarted = false;
      return response as Restartable<MessageShape<O>>;
    },

    rewind() {
      // Its error says how far to go back, which the reader must hear.
      if (request.$typeName === "brewhouse.v1.WatchChangesRequest") return false;
      if (position.afterVersion) {
        Object.assign(position, { afterVersion: 0, afterHash: new Uint8Array() });
      } else if (position.afterCursor) {
        position.afterCursor = "";
        if ("fromStart" in position) position.fromStart = true;
      } else {
        return false;
      }
      return (restarted = true);
    },
  };
}
