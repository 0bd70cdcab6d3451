import type { StreamOptions } from "./calls/caller.js";
import type { Services } from "./calls/services.js";
import type { WatchNoticesResponse } from "./gen/api.js";
import type { Saved } from "./saved/saved.js";
import type { SignIns } from "./saved/sign-ins.js";

export interface NoticeOptions extends StreamOptions {
  /** On a device that has read none of this player's: skips those that are already there. */
  onlyNew?: boolean;
}

export async function* unreadNotices(
  calls: Services["notice"],
  saved: Saved,
  signIns: SignIns,
  { onlyNew, ...options }: NoticeOptions,
): AsyncGenerator<WatchNoticesResponse, void> {
  const name = `notices.${(await signIns.reload())?.player.id}`;
  const afterCursor = await saved.load<string>(name);
  for await (const news of calls.watchNotices({ afterCursor, onlyNew }, options)) {
    try {
      if (news.notice || news.gap) yield news;
    } finally {
      // Only now, so that a notice comes again if the program ends while it is being handled.
      await saved.update(name, () => news.cursor);
    }
  }
}
