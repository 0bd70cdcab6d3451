"""What the scripts that write a committed file share: write it, or with --check, compare it."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def write_or_check(description: str | None, generate: Callable[[], dict[Path, str]]) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--check", action="store_true", help="fail if a file is out of date")
    check = parser.parse_args().check
    for file, text in generate().items():
        if file.exists() and file.read_text("utf-8") == text:
            continue
        if check:
            sys.exit(f"{file.relative_to(ROOT)} is out of date; run `make protos`.")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
