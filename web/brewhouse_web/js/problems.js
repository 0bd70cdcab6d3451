// What takes the place of a page that can't go on.
import { switchButtons } from "./players/sign-in.js";
import { noticeView } from "./shell/frame.js";
import { html } from "./shell/screen.js";

// The server won't tell a stranger which of the two it is.
const unseenGameView = () =>
  noticeView(
    "This game is private, or does not exist",
    html`
      <p>Only its players, its judges and admins can see a private game or its replay.</p>
      <p class="quiet">
        If you played in it, open this link in the browser that you played in. If somebody sent it
        to you, check that the link is whole, or ask them for the record: they can download it from
        the replay.
      </p>
      ${switchButtons()}
      <a class="button primary" href="#/">Find a game to play or watch</a>
    `,
  );

export function problemView({ reason, message }) {
  if (reason === "GAME_NOT_FOUND") return unseenGameView();
  return noticeView(
    ["GAME_CHANGED", "UNKNOWN_KEY"].includes(reason) ? "This game can't be trusted" : "This path leads nowhere",
    html`<p>${message}</p>
      <a class="button primary" href="#/">Back to the lobby</a>`,
  );
}
