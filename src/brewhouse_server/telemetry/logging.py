"""Logging: lines of JSON, each with the id of the request that it belongs to."""

import logging
import random
import re
from contextvars import ContextVar
from typing import TextIO, cast

import structlog
from structlog.typing import EventDict, Processor

from brewhouse.ids import is_id
from brewhouse_server.telemetry.line_writer import STANDARD_OUTPUT, LineWriter

current_trace_id: ContextVar[str] = ContextVar("trace_id", default="")
"""Follows a call across services. It is logged as `request_id`, after its header."""

current_game_id: ContextVar[str] = ContextVar("game_id", default="")
"""The game that this task is working on. It may be a caller's text, so only an id is logged."""

TRACE_HEADER = "x-request-id"
_TRACE_ID = re.compile("[A-Za-z0-9_.-]{1,64}")


def trace_id_from(offered: object) -> str:
    """The id that a caller sent, if it is safe in a header, or else a new one."""
    if isinstance(offered, str) and _TRACE_ID.fullmatch(offered):
        return offered
    return f"{random.getrandbits(64):016x}"


def configure_logging(service: str, level: str) -> LineWriter:
    """Logging then never raises or blocks. Drain the result before the process ends."""
    output = LineWriter(STANDARD_OUTPUT)

    def add_context(_logger: object, _method: str, event: EventDict) -> EventDict:
        event["service"] = service
        if trace_id := current_trace_id.get():
            event["request_id"] = trace_id
        if is_id(game_id := current_game_id.get()):
            event.setdefault("game_id", game_id)
        return event

    # Tracebacks are plain text, without local variables, which could hold a token or a seed.
    steps: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", key="time"),
        add_context,
        structlog.processors.format_exc_info,
    ]
    render = structlog.processors.JSONRenderer()
    structlog.configure(
        processors=[*steps, render],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(cast(TextIO, output)),
        cache_logger_on_first_use=True,
    )
    libraries = logging.StreamHandler(output)
    libraries.setFormatter(
        structlog.stdlib.ProcessorFormatter(processor=render, foreign_pre_chain=steps)
    )
    logging.basicConfig(handlers=[libraries], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    return output
