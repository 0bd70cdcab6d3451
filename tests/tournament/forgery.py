"""Changes an archive, as someone who wanted other standings might."""

import zipfile

from brewhouse.game.chain import GENESIS, chain_hash
from brewhouse.game.referee import Referee, open_game
from brewhouse.game.signing import SigningKey
from brewhouse.record import read_records
from brewhouse.record.rerun import _command
from brewhouse.rules import ruleset_from_content
from brewhouse.tournament.archive import STREAM_FILE, Stream, open_archive, stream_text
from brewhouse.v1.tournament_log_pb2 import TournamentEvent
from tests.game.games import signed_record


def repacked(path, change):
    """A copy of the archive, after `change` has been at its dictionary of files."""
    with zipfile.ZipFile(path) as source:
        files = {name: source.read(name) for name in source.namelist()}
    change(files)
    copy = path.with_name("changed.zip")
    with zipfile.ZipFile(copy, "w") as target:
        for name, data in files.items():
            target.writestr(name, data)
    return copy


def rewritten(path, kind, change, key=None):
    """A copy with the last event of a kind changed and the chain mended, and signed if we can."""
    with open_archive(path) as archive:
        stream = archive.stream()
    events = [TournamentEvent.FromString(entry.payload) for entry in stream.entries]
    change([event for event in events if event.HasField(kind)][-1])
    head = GENESIS
    for entry, event in zip(stream.entries, events, strict=True):
        entry.payload = event.SerializeToString()
        head = entry.hash = chain_hash(head, entry.payload)
    if key:
        stream.key.CopyFrom(key.public)
        tournament_id = events[0].created.tournament_id
        stream.signature.CopyFrom(key.sign_tournament(tournament_id, len(events), head))
    return repacked(path, lambda files: files.update({STREAM_FILE: stream_text(stream)}))


def archive_of(events, path):
    """Signed with a key of its own, and with no games."""
    stream, head, key = Stream(), GENESIS, SigningKey(bytes(32))
    for event in events:
        head = chain_hash(head, payload := event.SerializeToString())
        stream.entries.add(version=event.version, hash=head, payload=payload)
    stream.key.CopyFrom(key.public)
    tournament_id = events[0].created.tournament_id
    stream.signature.CopyFrom(key.sign_tournament(tournament_id, len(events), head))
    with zipfile.ZipFile(path, "w") as target:
        target.writestr(STREAM_FILE, stream_text(stream))
    return path


def swap_first_and_last(event):
    placings = sorted(event.game_ended.placings, key=lambda placing: placing.rank)
    first, last = placings[0], placings[-1]
    first.rank, last.rank = last.rank, first.rank
    first.score += 1


def on_other_terms(data, change, cards=None):
    """A game's record, played again with the same commands after `change` has edited its making."""
    [record] = read_records(data)
    first, *rest = [entry.content for entry in record.entries]
    change(first.create)
    game, payload = open_game(
        first.create, cards or ruleset_from_content(record.ruleset_content), first.time_ms
    )
    referee = Referee(game, record.seed)
    for content in rest:
        _command(referee, content)
    return signed_record(game.state.ruleset, [payload, *referee.payloads])
