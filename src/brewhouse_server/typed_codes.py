"""Short codes that survive being read aloud and typed on a phone."""

import secrets
import unicodedata

_ALPHABET = "0123456789ACDEFGHJKMNPQRTVWXY"
# Each character that the alphabet leaves out is read as the one that it resembles. So are the
# Cyrillic and Greek capitals that look like ours, for a phone whose keyboard has only those.
_LOOK_ALIKES = str.maketrans("OILZSBU", "011258V") | {
    ord(unicodedata.lookup(f"{script} CAPITAL LETTER {name}")): ours
    for script, names, resembled in (
        ("CYRILLIC", "A VE IE ZE KA EM EN O ER ES TE U HA", "A8E3KMH0PCTYX"),
        (
            "GREEK",
            "ALPHA BETA EPSILON ZETA ETA IOTA KAPPA MU NU OMICRON RHO TAU UPSILON CHI",
            "A8E2H1KMN0PTYX",
        ),
    )
    for name, ours in zip(names.split(), resembled, strict=True)
}


def new_code(length: int) -> str:
    """Each character is worth nearly five bits."""
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def in_fours(code: str) -> str:
    return "-".join(code[start : start + 4] for start in range(0, len(code), 4))


def read_code(typed: str, *lengths: int) -> str | None:
    """The code that was meant, or None if the text can't be one."""
    letters = unicodedata.normalize("NFKC", typed).upper().translate(_LOOK_ALIKES)
    code = "".join(letter for letter in letters if letter.isalnum())
    return code if len(code) in lengths and set(code) <= set(_ALPHABET) else None
