"""A person at a browser: what they can click, and what went wrong in their console."""

import json
import shutil
import time
from contextlib import asynccontextmanager
from urllib.parse import urljoin

from playwright.async_api import async_playwright, expect

from brewhouse.v1.pieces_pb2 import Face
from brewhouse.v1.socket_pb2 import SocketRequest

DESKTOP = {"width": 1440, "height": 900}
PHONE = {"width": 360, "height": 740}
PATIENCE_MS = 60_000
MAY_ACT = '.dock.yours[aria-busy="false"]'
AXE = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter((each) => ["serious", "critical"].includes(each.impact))
    .flatMap((each) => each.nodes.map((node) => `${node.target}: ${node.failureSummary}`))"""
SIDEWAYS = "document.documentElement.scrollWidth > document.documentElement.clientWidth"
_OFFERS = ["[data-confirm]", ".options [data-action]", ".space.lit:not(.costly)", ".held.usable"]
_BROWSERS = ("chromium", "chromium-browser", "google-chrome")

expect.set_options(timeout=PATIENCE_MS)


@asynccontextmanager
async def chromium(*, whole=False):
    """The headless shell opens a page for a third of the work, but shows no notifications."""
    names = _BROWSERS if whole else ("chromium-headless-shell", *_BROWSERS)
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        raise RuntimeError("Chromium is not on PATH. On Debian: apt-get install chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path)
        yield browser
        await browser.close()


class Visitor:
    def __init__(self, page, server):
        self.page = page
        self.server = server
        self.errors = []
        self.hosts = set()
        self.frames = []
        """What the page has sent on its sockets."""
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.errors.append(str(error.stack)))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("request", lambda request: self.hosts.add(request.url.split("/")[2]))
        page.on("websocket", lambda socket: socket.on("framesent", self._keep_frame))

    def _keep_frame(self, data):
        self.frames.append(SocketRequest.FromString(data))

    def sent(self, kind):
        """The requests of this class that went over a socket."""
        method = f"/{kind.__name__.removesuffix('Request')}"
        return [kind.FromString(one.message) for one in self.frames if one.method.endswith(method)]

    @classmethod
    async def arrive(
        cls, browser, server, *, screen=PHONE, client=None, stored=None, socket=True, **options
    ):
        """A fresh browser profile, signed in as `client` is, or else with the `stored` values.

        With no `socket`, each call is a request that a test can route.
        """
        values = {"session": _session(client.credential)} if client else stored or {}
        saved = [
            {"name": f"brewhouse.{name}", "value": json.dumps({"formatVersion": 1, "value": value})}
            for name, value in values.items()
        ]
        context = await browser.new_context(
            viewport=screen,
            has_touch=screen is PHONE,
            storage_state={
                "cookies": [],
                "origins": [{"origin": urljoin(server, "/"), "localStorage": saved}],
            },
            **{"reduced_motion": "reduce", "service_workers": "block", **options},
        )
        if not socket:
            await context.add_init_script("delete window.WebSocket")
        return cls(await context.new_page(), server)

    def forgive(self, *kinds):
        """Forgets the lines that Chromium itself writes when a request fails in these ways."""
        self.errors = [line for line in self.errors if not any(kind in line for kind in kinds)]

    async def open(self, path):
        await self.page.goto(f"{self.server}/#{path}")

    def button(self, name):
        return self.page.get_by_role("button", name=name).last

    async def click(self, name):
        await self.button(name).click()

    async def fill(self, label, text):
        await self.page.get_by_label(label).last.fill(text)

    async def sees(self, text):
        await expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    async def download(self, name, folder):
        async with self.page.expect_download() as downloading:
            await self.click(name)
        download = await downloading.value
        await download.save_as(path := folder / download.suggested_filename)
        return path

    async def game_id(self):
        await self.page.locator(".game").wait_for()
        return self.page.url.rsplit("/", 1)[1]

    async def reaches(self, version):
        await self.page.locator(f'.game[data-version="{version}"]').wait_for()

    async def may_act(self):
        await self.page.locator(MAY_ACT).wait_for()

    async def choose(self, game, index):
        """Starts a draft with one of the legal actions, by the clicks that a player would use."""
        await self.reaches(game.version)
        await self.may_act()
        for selector in _clicks(game, game.legal_actions[index]):
            await self.page.locator(selector).first.click()
        # A click on a space settles the action, unless it could mean several.
        option = self.page.locator(f'[data-action="{index}"]')
        moved_on = f'.game:not([data-version="{game.version}"])'
        if not await self.page.locator(f".unsent-steps, .dock[aria-busy=true], {moved_on}").count():
            await option.click()

    async def finish_turn(self):
        """Clicks whatever is on offer, until the move has been sent."""
        game = self.page.locator(".game")
        version = await game.get_attribute("data-version")
        moved_on = self.page.locator(f'.game:not([data-version="{version}"])')
        while True:
            await self.page.locator(MAY_ACT).or_(moved_on).first.wait_for()
            if await moved_on.count():
                return
            offered = [each for each in map(self.page.locator, _OFFERS) if await each.count()]
            await offered[0].first.click()


def _clicks(game, action):
    """Selectors for what is clicked before an action's own button, if it has one."""
    board = game.board
    places = [board.village, *board.forests, *board.seats]
    space_of = {die.id: each.space for one in places for each in one.stacks for die in each.dice}

    def held(face):
        return f'[data-face="{Face.Name(face).removeprefix("FACE_").lower()}"]'

    def spaces(*ids):
        return [f'[data-space="{each}"]' for each in ids]

    kind = action.WhichOneof("kind")
    fields = getattr(action, kind)
    match kind:
        case "place":
            return [held(fields.face), *spaces(fields.space)]
        case "turn_die":
            return [held(fields.face)]
        case "reroll":
            return [f'[data-die="{die}"]' for die in fields.dice]
        case "scorch":
            return spaces(fields.space)
        case "move":
            return spaces(space_of[fields.die], fields.space)
        case "swap":
            return spaces(space_of[fields.die], space_of[fields.other_die])
        case "set_aside" | "take_back":
            return spaces(space_of[fields.die])
        case "brew":
            return [f'[data-card="potion:{fields.potion}"]']
        case "drink":
            return ['[data-opens="drink"]']
    return []


def _session(credential):
    return {
        "player": {"id": credential.player_id, "displayName": ""},
        "accessToken": credential.access_token,
        "refreshToken": credential.refresh_token,
        "renewTimeMs": (time.time() + 600) * 1000,
    }
