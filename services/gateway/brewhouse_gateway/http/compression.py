"""gzip for the API's messages."""

import zlib

from isal import isal_zlib

from brewhouse.methods import Method
from brewhouse_gateway.limits.sizes import check_size, largest_request
from brewhouse_server.reasons import CommonReason

_GZIP_FORMAT = 16 + zlib.MAX_WBITS


def accepts_gzip(accepted: str) -> bool:
    return "gzip" in accepted.replace(" ", "").split(",")


def note_gzip(headers: dict[str, str], *, zipped: bool) -> None:
    """For a whole body whose encoding depends on `accept-encoding`."""
    headers["vary"] = "Accept-Encoding, Origin"
    if zipped:
        headers["content-encoding"] = "gzip"


def compress(data: bytes) -> bytes:
    """ISA-L takes a quarter of zlib's time over a view, for a result that is 4% larger."""
    return isal_zlib.compress(data, 1, _GZIP_FORMAT)


def decompress(method: Method, data: bytes, encoding: str) -> bytes:
    """Unpacks no more of a request than `method` may be sent."""
    if encoding in ("", "identity"):
        return data
    if encoding != "gzip":
        raise CommonReason.BAD_REQUEST.error("A request can be compressed only with gzip.")
    if not data:
        return data
    unpacker = zlib.decompressobj(_GZIP_FORMAT)
    try:
        request = unpacker.decompress(data, largest_request(method) + 1)
    except zlib.error:
        request = b""
    check_size(method, len(request))
    if not unpacker.eof or unpacker.unused_data:
        raise CommonReason.BAD_REQUEST.error("The request is not one whole piece of gzip.")
    return request
