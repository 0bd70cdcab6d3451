import json
import random

from google.protobuf.json_format import MessageToDict

from brewhouse_gateway.http.json_responses import to_json
from tests.gateway.odd_requests import fill
from tests.gateway.wire import METHODS


def test_every_response_reads_as_googles_library_would_write_it():
    rng = random.Random(1)
    for name, method in METHODS.items():
        for _ in range(4):
            response = method.response_type()
            fill(rng, response, {})
            from_a_later_release = b"\xf8\x7f\x01"
            data = response.SerializeToString() + from_a_later_release
            assert json.loads(to_json(method.response_type, data)) == MessageToDict(response), name
