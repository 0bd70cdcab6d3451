// The service worker, and this browser's subscription to pushes.
import { client } from "../client.js";

const workers = navigator.serviceWorker;

export const canPush = Boolean(workers && window.PushManager);

export async function startWorker() {
  if (!workers) return;
  workers.addEventListener("message", ({ data }) => location.assign(data.url));
  workers.startMessages();
  if (!(await workers.register("service-worker.js", { type: "module" }))) return;
  const files = performance.getEntriesByType("resource").map(({ name }) => name);
  (await workers.ready).active.postMessage([new URL(".", location.href).href, ...files]);
  // A browser may have replaced its subscription since the last visit.
  if (!canPush || Notification.permission !== "granted" || !client.signIns.current) return;
  const { account } = await client.player.getAccount();
  if (account.devices.some((device) => device.current && device.getsPush)) await subscribe();
}

export async function turnPushOn() {
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error("This browser does not allow notifications from this site. Its settings can.");
  }
  await subscribe();
}

/** The browser's subscription stays, since its other accounts may use it. */
export const turnPushOff = () => client.notice.setPushSubscription();

async function subscribe() {
  const { pushManager } = await workers.ready;
  const { publicKey } = await client.notice.getPushKey();
  const old = await pushManager.getSubscription();
  if (old && `${new Uint8Array(old.options.applicationServerKey)}` !== `${publicKey}`) await old.unsubscribe();
  const made = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey });
  const subscription = {
    endpoint: made.endpoint,
    p256dh: new Uint8Array(made.getKey("p256dh")),
    auth: new Uint8Array(made.getKey("auth")),
    expireTimeMs: BigInt(Math.floor(made.expirationTime ?? 0)),
    origin: location.origin,
  };
  await client.notice.setPushSubscription({ subscription });
}
