// The parts of the account page that sign in, and that keep an account within reach.
import { client } from "../client.js";
import { nameField } from "../lobby/settings.js";
import { ask, copyField, doing, download, submitting, textField } from "../shell/forms.js";
import { panel } from "../shell/lists.js";
import { goTo, html, linkTo, nothing } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { toast } from "../shell/toast.js";
import { dateOf, named } from "../shell/words.js";
import { goToProvider, providerName } from "./providers.js";
import { me, signInAs, switchButtons } from "./sign-in.js";

const providerButton = (verb) => (provider) =>
  html`<button @click=${doing(() => goToProvider(provider))}>${verb} ${providerName(provider.issuer)}</button>`;

export function signInPanel({ options, typedCode, reload }) {
  const withCode = doing(async (form) => {
    const { player } = await client.player.signInWithCode({ code: form.elements.code.value });
    form.elements.code.value = "";
    goTo("/account", { replace: true });
    await reload();
    toast(html`You are signed in as ${named(player.displayName)}.`);
  });
  const asGuest = submitting(({ name }) => signInAs(name).then(reload));
  const another = () =>
    ask("A new account", () => textField("Its name", "displayName"), "Make it", (fields) =>
      client.player.createGuest(fields).then(reload),
    );
  const newcomer = me()
    ? html`<button @click=${another}>Make another account</button>`
    : html`<form class="joined" @submit=${asGuest}>${nameField()}<button>Start as a guest</button></form>`;
  return panel(
    me() ? "Other accounts" : "Sign in",
    html`
      ${me() ? html`<p class="quiet">This browser keeps every account that signs in, so you can switch back.</p>` : nothing}
      <div class="row">${switchButtons()}</div>
      <form class="joined" @submit=${withCode}>
        ${textField("A device or recovery code", "code", { value: typedCode })}<button class="primary">Sign in</button>
      </form>
      ${me() ? nothing : options.providers.map(providerButton("Sign in with"))}
      ${options.inviteOnly ? html`<p class="quiet">This server is for invited members. An admin can give you a code.</p>` : newcomer}
    `,
  );
}

async function showDeviceCode() {
  const { code } = await client.player.createDeviceCode();
  openSheet(
    "Add a device",
    () => html`
      <p>Type this on the other device's Account page, or open the link there. It works once, for ten minutes. Whoever has it can take your account.</p>
      <b class="code">${code}</b>
      ${copyField("Sign-in link", linkTo(`/account/${code}`))}
    `,
  );
}

async function showRecoveryCode(reload) {
  const { code } = await client.player.createRecoveryCode();
  await reload();
  const save = () => download("brewhouse-recovery-code.txt", `${linkTo("/account")}\n${code}\n`, "text/plain");
  return () =>
    openSheet(
      "Your recovery code",
      () => html`
        <p>Write it down, away from this device. It is shown only now, and works once.</p>
        <b class="code">${code}</b>
        <button @click=${save}>Save it as a file</button>
      `,
    );
}

export function keepingPanel({ account, options, reload }) {
  const { recoveryCodeTimeMs: madeMs, identities } = account;
  const recover = madeMs
    ? () => ask("Replace your recovery code?", () => html`<p>The old one will stop working.</p>`, "Yes, replace it", () => showRecoveryCode(reload))
    : doing(async () => (await showRecoveryCode(reload))());
  const unlink = (identity) => () =>
    ask(`Unlink ${providerName(identity.issuer)}?`, () => html`<p>It will no longer sign in to this account.</p>`, "Yes, unlink", () =>
      client.player.unlinkIdentity({ identity }).then(reload),
    );
  const unlinked = options.providers.filter(({ issuer }) => !identities.some((each) => each.issuer === issuer));
  return panel(
    "Keep this account",
    html`
      <p>
        ${madeMs ? `You made a recovery code on ${dateOf(madeMs)}.` : "You have no recovery code."}
        ${madeMs || identities.length ? "" : html`<b>If you lose your devices, or clear this browser, the account is gone.</b>`}
      </p>
      <button class=${madeMs ? "" : "primary"} @click=${recover}>Make a recovery code</button>
      ${identities.map((each) => html`<button @click=${unlink(each)}>Unlink ${providerName(each.issuer)}</button>`)}
      ${unlinked.map(providerButton("Link"))}
    `,
  );
}

export function devicesPanel({ account, reload }) {
  const keys = account.devices.filter((device) => !device.onlyTournamentId);
  const isLastWayIn = keys.length === 1 && !account.recoveryCodeTimeMs && !account.identities.length;
  const signOut = (device) => () => {
    if (isLastWayIn && device === keys[0]) {
      return toast("This is your only way into the account. Make a recovery code first, or delete the account.", "refusal");
    }
    const words = `${device.current ? "This" : "That"} device will need a code, or a linked sign-in, to come back.`;
    ask("Sign out?", () => html`<p>${words}</p>`, "Yes, sign out", () =>
      client.player.signOut({ deviceId: device.current ? "" : device.id }).then(reload),
    );
  };
  const row = (device) => html`
    <li>
      <span>
        <b>${device.current ? "This device" : "Another device"}${device.onlyTournamentId && " (one tournament)"}</b>
        <small>Since ${dateOf(device.createTimeMs)}, last seen ${dateOf(device.refreshTimeMs)}</small>
      </span>
      <button class="small" @click=${signOut(device)}>Sign out</button>
    </li>
  `;
  return panel(
    "Devices",
    html`
      <ul class="list">${account.devices.map(row)}</ul>
      ${keys.length && !account.banned ? html`<button @click=${doing(showDeviceCode)}>Add a device</button>` : nothing}
    `,
  );
}
