"""What a check has to say."""

from enum import Enum
from typing import NamedTuple


class Verdict(Enum):
    OK = "ok"
    WARN = "warn"
    FAIL = "FAIL"


class Finding(NamedTuple):
    verdict: Verdict
    sentence: str
    """Unless all is well, it ends with what to do."""


def ok(sentence: str) -> Finding:
    return Finding(Verdict.OK, sentence)


def warn(sentence: str) -> Finding:
    return Finding(Verdict.WARN, sentence)


def fail(sentence: str) -> Finding:
    return Finding(Verdict.FAIL, sentence)
