"""The private HTTP port that Prometheus scrapes and Kubernetes probes."""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, disable_created_metrics, generate_latest

from brewhouse_server.settings import Address, ListenError


@asynccontextmanager
async def serve_ops(
    address: Address,
    problems: Callable[[Collection[str]], Awaitable[list[str]]],
    is_hung: Callable[[], bool],
) -> AsyncIterator[None]:
    async def metrics(_request: web.Request) -> web.Response:
        headers = {"content-type": CONTENT_TYPE_PLAIN_0_0_4}
        return web.Response(body=generate_latest(), headers=headers)

    async def alive(_request: web.Request) -> web.Response:
        if is_hung():
            return web.Response(status=503, text="its own checks get no answer\n")
        return web.Response(text="alive\n")

    async def ready(request: web.Request) -> web.Response:
        found = await problems(request.query.getall("exclude", []))
        return web.Response(status=503 if found else 200, text="\n".join(found or ["ready"]) + "\n")

    disable_created_metrics()  # type: ignore[no-untyped-call]
    app = web.Application()
    app.add_routes(
        [web.get("/metrics", metrics), web.get("/healthz", alive), web.get("/readyz", ready)]
    )
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, *address).start()
        except OSError:
            raise ListenError(address) from None
        yield
    finally:
        await runner.cleanup()
