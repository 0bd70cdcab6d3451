"""Real service processes for tests, and ways to look inside them."""

import asyncio
import json
import urllib.request

from prometheus_client.parser import text_string_to_metric_families

from brewhouse_cli.stack.supervisor import Stack
from brewhouse_server.settings import RedisSettings

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class InspectableStack(Stack):
    """A stack with rate limits off and the sandbox on, unless told otherwise."""

    def __init__(self, data_dir=None, *, redis=None, settings=None, sandbox=True, **options):
        variables = {"BREWHOUSE_RATE_LIMITS": "off", **(redis.variables if redis else {})}
        super().__init__(
            data_dir, settings=variables | (settings or {}), sandbox=sandbox, **options
        )

    @property
    def redis_settings(self):
        """For a Store on the stack's own Redis."""
        return self.settings_for(RedisSettings)

    def client(self, *, grpc=False, gateway=0, **options):
        """A library client that has not signed in, to enter with `async with`."""
        from brewhouse.client import Client

        chosen = self.gateways[gateway]
        return Client(
            chosen.http_url, grpc_address=chosen.grpc_address if grpc else None, **options
        )

    async def ready(self):
        await asyncio.to_thread(self.wait_ready)

    async def restart(self, child, *, gracefully=False):
        """Ends a child, starts it again on the same ports, and waits for the whole stack."""
        await asyncio.to_thread(child.stop if gracefully else child.kill)
        child.start()
        await self.ready()

    def logs(self):
        return "".join(service.log() for service in self.services)


def log_events(service):
    """The JSON lines that a service has logged."""
    whole_lines = service.log().split("\n")[:-1]
    return [json.loads(line) for line in whole_lines if line.startswith("{")]


def scrape(service):
    with _DIRECT.open(f"{service.ops_url}/metrics") as reply:
        return reply.read().decode()


def metric(service, name, **labels):
    """The sum of a service's samples that have this name and these labels."""
    families = text_string_to_metric_families(scrape(service))
    return sum(
        sample.value
        for family in families
        for sample in family.samples
        if sample.name == name and labels.items() <= sample.labels.items()
    )
