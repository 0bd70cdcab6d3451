// Forms that name accounts: entering a member, inviting players, and choosing the staff.
import { findPlayerId } from "../players/finding.js";
import { playerName } from "../players/names.js";
import { ask, doing, submitting, textField } from "../shell/forms.js";
import { html, nothing } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { toast } from "../shell/toast.js";
import { counted, named } from "../shell/words.js";
import { entrantName, statusOf } from "./describe.js";

const WHO = "Handle, link or player id";
const OUTCOMES = { playing: "has a place", waiting: "is on the waiting list" };

export function askToEnter(desk) {
  const fields = () => html`
    ${textField(WHO, "who")}
    ${textField("Name in the standings", "name", { required: false, hint: "Their account's name" })}
  `;
  ask("Enter a member", fields, "Enter them", async ({ who, name }) => {
    const playerId = await findPlayerId(who);
    const { tournament } = await desk.act("enterPlayer", { playerId, name });
    const entrant = tournament.entrants.find((each) => each.playerId === playerId);
    const outcome = OUTCOMES[statusOf(entrant)] ?? `had entered already, and is ${statusOf(entrant)}`;
    return () => toast(html`${named(entrantName(entrant))} ${outcome}.`);
  });
}

export function askToInvite(desk) {
  const fields = () => textField("Handles, links or player ids, with commas between", "who");
  ask("Invite players", fields, "Invite them", async ({ who }) => {
    const playerIds = new Set();
    for (const typed of who.split(/[\s,]+/).filter(Boolean)) playerIds.add(await findPlayerId(typed));
    await desk.act("inviteToTournament", { playerIds: [...playerIds] });
    return () => toast(`${counted(playerIds.size, "player")} invited.`);
  });
}

export function showStaff(desk, title, coOrganisers) {
  const ids = () => desk.tournament[coOrganisers ? "coOrganiserIds" : "judgeIds"];
  const save = (playerIds) => desk.act("nameJudges", { playerIds, coOrganisers });
  const add = submitting(async ({ who }) => {
    const playerId = await findPlayerId(who);
    await save([...ids(), playerId]);
    document.querySelector("dialog form")?.reset();
  });
  const row = (id) => html`
    <li>
      <span><b>${named(playerName(id))}</b></span>
      <button class="small" @click=${doing(() => save(ids().filter((other) => other !== id)))}>Remove</button>
    </li>
  `;
  openSheet(
    title,
    () => html`
      <p>${coOrganisers ? "They can do all that you can, but name co-organisers." : "They can start rounds and make rulings."}</p>
      ${ids().length ? html`<ul class="list">${ids().map(row)}</ul>` : nothing}
      <form class="joined" @submit=${add}>${textField(WHO, "who")}<button class="primary">Add</button></form>
    `,
  );
}
