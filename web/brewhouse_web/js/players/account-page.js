// The signed-in player's own settings and data.
import { InvitePolicy } from "../../vendor/brewhouse.js";
import { client, until } from "../client.js";
import { ask, doing, download, selectField, submitting, textField } from "../shell/forms.js";
import { switchTheme } from "../shell/frame.js";
import { panel } from "../shell/lists.js";
import { html, nothing, setTitle } from "../shell/screen.js";
import { toast } from "../shell/toast.js";
import { named } from "../shell/words.js";
import { canPush, turnPushOff, turnPushOn } from "../waiting/push.js";
import { learnName, playerName } from "./names.js";
import { myAccount } from "./sign-in.js";
import { devicesPanel, keepingPanel, signInPanel } from "./ways-in.js";

const POLICIES = [
  [InvitePolicy.ANYONE, "Anyone"],
  [InvitePolicy.FRIENDS, "Only my friends"],
  [InvitePolicy.NOBODY, "Nobody, and no friend requests"],
];

let installPrompt;
addEventListener("beforeinstallprompt", (event) => (installPrompt = event));

const thisDevice = (account) => account.devices.find(({ current }) => current);

export async function accountPage({ signal }, typedCode = "") {
  const page = { typedCode, options: await client.player.getSignInOptions({}, until(signal)) };
  page.reload = async () => {
    const account = await myAccount(until(signal));
    const isWhole = account && !account.banned && !thisDevice(account).onlyTournamentId;
    const [{ policy }, { playerIds: blockedIds }] = isWhole
      ? await Promise.all([client.friend.getInvitePolicy({}, until(signal)), client.block.listBlockedPlayers({}, until(signal))])
      : [{}, {}];
    Object.assign(page, { account, isWhole, policy, blockedIds });
  };
  await page.reload();
  setTitle("Account");
  return () => html`
    <header class="banner"><h1>${page.account ? named(page.account.player.displayName) : "Account"}</h1></header>
    <div class="page narrow">${panels(page)}</div>
  `;
}

function panels(page) {
  const { account, isWhole, typedCode } = page;
  const theme = html`<button @click=${switchTheme}>Light or dark</button>`;
  if (!account) return [signInPanel(page), theme];
  return [
    typedCode ? signInPanel(page) : nothing,
    account.banned ? panel("This account is banned", html`<p>${named(account.banReason)}</p>`) : nothing,
    isWhole ? [namePanel(page), keepingPanel(page)] : nothing,
    account.banned ? nothing : pushPanel(page),
    devicesPanel(page),
    isWhole ? privacyPanel(page) : nothing,
    typedCode ? nothing : signInPanel(page),
    thisDevice(account).onlyTournamentId ? nothing : dataPanel(page),
    theme,
  ];
}

function namePanel({ account: { player }, reload }) {
  const saving = (call) =>
    submitting(async (fields) => {
      learnName((await call(fields)).player);
      await reload();
      toast("Saved.");
    });
  return panel(
    "Name",
    html`
      <form class="joined" @submit=${saving(client.player.renamePlayer)}>
        ${textField("Your name", "displayName", { value: player.displayName })}<button>Rename</button>
      </form>
      <form class="joined" @submit=${saving(client.player.setHandle)}>
        ${textField("A handle that friends can find you by", "handle", { value: player.handle, required: false })}<button>Save</button>
      </form>
      <a href="#/player/${player.id}">See your page</a>
    `,
  );
}

function pushPanel({ account, reload }) {
  const { getsPush } = thisDevice(account);
  const toggle = doing(() => (getsPush ? turnPushOff() : turnPushOn()).then(reload));
  const install = doing(() => installPrompt.prompt().finally(() => (installPrompt = undefined)));
  return panel(
    "Notifications",
    html`
      <p>${getsPush ? "This device is told of your games, even with this page closed." : "This device is told of your games only while this page is open."}</p>
      ${canPush ? html`<button class=${getsPush ? "" : "primary"} @click=${toggle}>Turn notifications ${getsPush ? "off" : "on"}</button>` : html`<p class="quiet">This browser can't be notified here. That takes HTTPS, and on an iPhone, Add to Home Screen.</p>`}
      ${installPrompt ? html`<button @click=${install}>Install Brewhouse</button>` : nothing}
    `,
  );
}

function privacyPanel({ policy, blockedIds, reload }) {
  const choose = submitting(async (fields) => {
    await client.friend.setInvitePolicy({ policy: Number(fields.policy) });
    await reload();
    toast("Saved.");
  });
  const row = (playerId) => html`
    <li>
      <span><b>${named(playerName(playerId))}</b></span>
      <button class="small" @click=${doing(() => client.block.unblockPlayer({ playerId }).then(reload))}>Unblock</button>
    </li>
  `;
  return panel(
    "Invitations and blocks",
    html`
      <form class="joined" @submit=${choose}>${selectField("Who may invite me", "policy", POLICIES, policy)}<button>Set</button></form>
      ${blockedIds.length ? html`<ul class="list">${blockedIds.map(row)}</ul>` : html`<p class="quiet">You have blocked nobody. A player's page has the button.</p>`}
    `,
  );
}

function dataPanel({ account, reload }) {
  const save = doing(async () => {
    download("brewhouse-account.json", (await client.player.exportMyData()).document, "application/json");
  });
  const warning = () => html`
    <p>The name, rating, friends and history of ${named(account.player.displayName)} are erased, and unfinished games are resigned. It can't be undone.</p>
    <label class="check"><input type="checkbox" required />I understand</label>
  `;
  const erase = () =>
    ask("Delete this account?", warning, "Yes, delete it", async () => {
      await client.player.deleteAccount();
      await reload();
      return () => toast("Your account is deleted.");
    });
  return panel(
    "Your data",
    html`<button @click=${save}>Export my data</button><button class="danger" @click=${erase}>Delete my account</button>`,
  );
}
