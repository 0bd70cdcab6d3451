"""A typed, asynchronous client for every public call. It knows no rule of the game.

    async with Client("http://127.0.0.1:8080") as client:
        await client.sign_in_as_guest("Ada")
        reply = await client.matchmaking.create_ticket(player_counts=[2])
        game = await client.play_out(await client.wait_for_match(reply.ticket))

It refreshes tokens, repeats a call with the same request id, and resumes streams. In a game it
pledges its entropy, and checks the log, the receipts and the keys.
"""

from brewhouse.client.client import Client
from brewhouse.client.credentials import Credential, CredentialFile
from brewhouse.client.draft import Draft
from brewhouse.client.errors import CallError
from brewhouse.client.fairness.questions import Question, Topic
from brewhouse.client.feed import FeedUpdate
from brewhouse.client.session import GameSession
from brewhouse.client.updates import Update

__all__ = [
    "CallError",
    "Client",
    "Credential",
    "CredentialFile",
    "Draft",
    "FeedUpdate",
    "GameSession",
    "Question",
    "Topic",
    "Update",
]
