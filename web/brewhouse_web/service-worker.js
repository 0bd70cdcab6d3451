// Shows pushes while no page is open, and lets the client start with no connection.
import { aboutNotice } from "./js/waiting/notice-words.js";

const FILES = "brewhouse-files";
const { scope } = self.registration;

const pages = () => self.clients.matchAll({ type: "window", includeUncontrolled: true });

async function show({ data: notice }) {
  const [kind, fields] = Object.entries(notice).find(([, value]) => typeof value === "object") ?? [];
  const { words, path, topic = notice.id } = aboutNotice(kind, fields);
  const tag = `${notice.playerId}/${topic}`;
  const [shown] = await self.registration.getNotifications({ tag });
  await self.registration.showNotification("Brewhouse", {
    body: words,
    tag,
    icon: "art/icon.png",
    renotify: shown?.data.id !== notice.id,
    data: { id: notice.id, url: `${scope}#/as/${notice.playerId}${path}` },
  });
  // Browsers end a subscription whose pushes show nothing, so one that isn't needed is taken down.
  if ((await pages()).some((page) => page.focused)) {
    for (const each of await self.registration.getNotifications({ tag })) each.close();
  }
}

async function open(url) {
  const [page] = await pages();
  if (!page) return self.clients.openWindow(url);
  page.postMessage({ url });
  return page.focus();
}

/** The server comes first, so that nobody is left on an old release. */
async function fileFor(request) {
  const cache = await caches.open(FILES);
  // A file is kept by its address alone, since a module's request has an Origin and `keep`'s has none.
  const { url } = request;
  try {
    const response = await fetch(request);
    if (response.ok) await cache.put(url, response.clone()).catch(() => {});
    return (response.status >= 500 && (await cache.match(url))) || response;
  } catch (error) {
    return (await cache.match(url)) ?? Promise.reject(error);
  }
}

/** The first visit fetched its files before this worker was there. */
async function keep(urls) {
  const cache = await caches.open(FILES);
  await Promise.allSettled(urls.map(async (url) => (await cache.match(url)) ?? cache.add(url)));
}

const isFile = (url) =>
  url.startsWith(scope) && /^($|#|(art|css|fonts|js|vendor)\/)/.test(url.slice(scope.length));

addEventListener("install", () => self.skipWaiting());
addEventListener("message", (event) => event.waitUntil(keep(event.data.filter(isFile))));
addEventListener("push", (event) => event.waitUntil(show(event.data.json())));
addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data.url));
});
addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method === "GET" && isFile(request.url)) event.respondWith(fileFor(request));
});
