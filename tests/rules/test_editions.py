"""A built-in ruleset that is retuned keeps its earlier editions."""

import runpy
import shutil
from pathlib import Path

import pytest

from brewhouse.game.built_in import is_not_the_built_in
from brewhouse.rules import builtin_rulesets, load_ruleset, loading
from brewhouse.rules.loading import builtin_editions, builtin_ruleset
from brewhouse.rules.writing import as_toml

SCRIPTS = Path(__file__).parents[2] / "scripts"


@pytest.fixture
def generate(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    return runpy.run_path(str(SCRIPTS / "generate_editions.py"))["generate"]


@pytest.fixture
def retune(tmp_path, monkeypatch):
    """Follows the recipe in docs/contributing.md, on a copy of the built-in files."""

    def retune(keep):
        folder = shutil.copytree(loading._FOLDER, tmp_path / "rulesets")
        (folder / "earlier").mkdir(exist_ok=True)
        for name, ruleset in builtin_rulesets().items() if keep else ():
            file = folder / "earlier" / f"{name}@{len(builtin_editions(name))}.toml"
            file.write_text(as_toml(ruleset), "utf-8")
        standard = folder / "standard.toml"
        standard.write_text(standard.read_text("utf-8").replace("Bluebell", "Harebell"), "utf-8")
        monkeypatch.setattr(loading, "_FOLDER", folder)

    return retune


def test_the_first_editions_are_those_that_were_released():
    assert [builtin_ruleset(f"{name}@1").hash.hex() for name in ("standard", "tabletop")] == [
        "345a40d65dd7900c0dcaeae4c8356234a2385c7be2639f30eee5bdd0a1e41391",
        "19132c0f83afb3e3273169d0cfaab83d3f269699e1ec47e86e862f193a560881",
    ]
    assert [builtin_ruleset(f"standard@{n}") for n in ("", 0, 99, "x")] == [None] * 4


def test_both_verifiers_have_every_edition(generate):
    assert [file.read_text() == text for file, text in generate().items()] == [True, True]


def test_new_games_get_the_latest_and_both_verifiers_know_all(
    retune, generate, tmp_path, monkeypatch
):
    old, pinned = builtin_rulesets(), tmp_path / "pinned.toml"
    pinned.write_text('format = 1\nname = "pinned"\nextends = "standard@1"')
    before = load_ruleset(pinned)
    retune(keep=True)
    typescript, hashes = generate().values()
    (file := tmp_path / "editions.json").write_text(hashes)
    monkeypatch.setattr("brewhouse.game.built_in.EDITIONS_FILE", file)
    for name, new in builtin_rulesets().items():
        assert new != old[name]
        for edition in (old[name], new):
            assert not is_not_the_built_in(name, edition.hash)
            assert edition.hash.hex() in typescript
    assert is_not_the_built_in("standard", old["tabletop"].hash)
    assert load_ruleset(pinned) == before


def test_retuning_without_keeping_the_old_edition_fails_the_build(retune, generate):
    retune(keep=False)
    with pytest.raises(SystemExit, match="No edition has the hash"):
        generate()
