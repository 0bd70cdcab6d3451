"""A host's reverse proxy, which serves the gateway under a sub-path."""

import asyncio
from contextlib import asynccontextmanager, suppress

import aiohttp
from aiohttp import web

_OWN_HEADERS = {"connection", "transfer-encoding"}


def _passed_on(headers):
    return {name: value for name, value in headers.items() if name.lower() not in _OWN_HEADERS}


async def _pump(source, sink):
    async for frame in source:
        await (sink.send_str if isinstance(frame.data, str) else sink.send_bytes)(frame.data)
    await sink.close()


@asynccontextmanager
async def proxy(gateway, *, upgrades):
    """Gives its address. Unless it `upgrades`, no WebSocket gets through."""

    async def relay_socket(request):
        if not upgrades:
            raise web.HTTPBadRequest
        headers = {name: request.headers[name] for name in ("Host", "Origin")}
        async with session.ws_connect("/socket", headers=headers) as far:
            near = web.WebSocketResponse()
            await near.prepare(request)
            await asyncio.gather(_pump(near, far), _pump(far, near), return_exceptions=True)
        return near

    async def relay(request):
        path, body = request.path_qs.removeprefix("/club"), await request.read()
        async with session.request(
            request.method, path, headers=_passed_on(request.headers), data=body
        ) as reply:
            response = web.StreamResponse(status=reply.status, headers=_passed_on(reply.headers))
            with suppress(ConnectionError):
                await response.prepare(request)
                async for chunk in reply.content.iter_any():
                    await response.write(chunk)
        return response

    app = web.Application()
    app.add_routes([web.get("/club/socket", relay_socket), web.route("*", "/club/{_:.*}", relay)])
    runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.01)
    async with aiohttp.ClientSession(gateway, auto_decompress=False) as session:
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        try:
            yield f"http://127.0.0.1:{runner.addresses[0][1]}/club"
        finally:
            await runner.cleanup()
