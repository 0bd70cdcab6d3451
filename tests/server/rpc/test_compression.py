"""What the gateway's native gRPC port puts on the wire."""

import gzip

import pytest
from pyqwest import Client, HTTPTransport, HTTPVersion

from brewhouse.rules import builtin_rulesets
from brewhouse.v1.game_pb2 import GetRulesetRequest, GetRulesetResponse


async def reply_to(stack, guest, method, message, accepted):
    """Whether the reply's message is compressed, and its bytes."""
    headers = {"content-type": "application/grpc", "te": "trailers"}
    headers["authorization"] = f"Bearer {guest.credential.access_token}"
    if accepted:
        headers["grpc-accept-encoding"] = accepted
    async with HTTPTransport(http_version=HTTPVersion.HTTP2) as transport:
        url = f"http://{stack.grpc_address}/brewhouse.v1.{method}"
        frame = len(message).to_bytes(5) + message
        content = (await Client(transport).post(url, headers=headers, content=frame)).content
    return bool(content[0]), content[5:]


@pytest.mark.parametrize("accepted", ["identity,deflate,gzip", "identity", None])
async def test_a_large_reply_is_gzipped_only_for_a_client_that_can_read_it(
    stack, new_guest, accepted
):
    guest = await new_guest()
    ruleset = builtin_rulesets()["standard"]
    request = GetRulesetRequest(hash=ruleset.hash, include_content=True)

    asked = request.SerializeToString()
    compressed, data = await reply_to(stack, guest, "GameService/GetRuleset", asked, accepted)

    assert compressed == ("gzip" in (accepted or ""))
    plain = gzip.decompress(data) if compressed else data
    assert GetRulesetResponse.FromString(plain).content == ruleset.content
    assert not (await reply_to(stack, guest, "GameService/ListMyGames", b"", accepted))[0]
