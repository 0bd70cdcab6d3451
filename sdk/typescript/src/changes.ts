import type { MessageInitShape } from "@bufbuild/protobuf";
import type { StreamOptions } from "./calls/caller.js";
import type { Services } from "./calls/services.js";
import { CallError } from "./errors.js";
import type { Change, WatchChangesRequestSchema } from "./gen/api.js";

export type FeedRequest = MessageInitShape<typeof WatchChangesRequestSchema>;

/** One step of the feed. With neither `change` nor `rewoundTo`, only the cursor has moved. */
export interface FeedUpdate {
  /** Where to resume. Save it together with whatever you make of this update. */
  cursor: string;
  change?: Change;
  /** The server was restored. Forget every change after this position, which may be 0. */
  rewoundTo?: bigint;
}

export async function* readFeed(
  history: Services["history"],
  request: FeedRequest,
  options: StreamOptions,
): AsyncGenerator<FeedUpdate, void> {
  for (;;) {
    try {
      return yield* history.watchChanges(request, options);
    } catch (error) {
      if (!(error instanceof CallError) || error.reason !== "FEED_REWOUND") throw error;
      const { cursor = "", position = "0" } = error.metadata;
      request = { ...request, afterCursor: cursor };
      yield { cursor, rewoundTo: BigInt(position) };
    }
  }
}
