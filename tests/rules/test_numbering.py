"""Every rule in docs/rules.md has a test that carries its number, and no test has a stale one."""

import re
from pathlib import Path

HERE = Path(__file__).parent
RULES = (HERE.parents[1] / "docs" / "rules.md").read_text("utf-8")
TESTS = "".join(path.read_text("utf-8") for path in HERE.glob("test_*.py"))


def test_the_numbered_rules_are_those_with_tests():
    written = set(re.findall(r"^- \*\*(\d+)\.(\d+)\*\*", RULES, re.MULTILINE))
    tested = set(re.findall(r"^def test_(\d+)_(\d+)_", TESTS, re.MULTILINE))
    assert ("1", "1") in written
    assert written == tested


def test_every_creature_power_has_a_test():
    written = set(re.findall(r"^\| ([a-z]) \|", RULES, re.MULTILINE))
    tested = set(re.findall(r"^def test_7_5_([a-z])_", TESTS, re.MULTILINE))
    assert len(written) == 18
    assert written == tested
