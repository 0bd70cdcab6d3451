"""Reading the whole feed through a client."""

from tests.support.waiting import wait_until


async def changes_for(client, cursor="", **filters):
    changes = []
    while True:
        page = await client.history.list_changes(after_cursor=cursor, page_size=500, **filters)
        changes, cursor = [*changes, *page.changes], page.cursor
        if not page.more:
            return changes


async def changes_once(client, condition):
    """All that the client may see, once they meet the condition."""

    async def met():
        changes = await changes_for(client)
        return condition(changes) and changes

    return await wait_until(met, "the feed to catch up")
