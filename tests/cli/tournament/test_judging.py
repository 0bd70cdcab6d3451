import re

import pytest
from grpc import StatusCode

from brewhouse.client import CallError
from brewhouse.client.caller import Caller
from brewhouse_cli.connection import credential_file
from tests.support.proxy import Proxy

PAIRS = "--cardboard --manual --table-size 2"


def number_of(printed):
    return re.search(r"Ruling (\d+)", printed)[1]


def scores(event):
    return {seat["name"]: seat["score"] for seat in event.json("pairings")["tables"][0]["seats"]}


def test_a_reordered_table_keeps_its_scores_and_the_change_can_be_reverted(create):
    event = create(PAIRS, "Ann Bo")
    event("start")
    event.rule("result", "--table", 1, "Ann=61", "Bo=55")
    wrong = number_of(event.rule("result", "--table", 1, "Bo", "Ann"))
    assert (scores(event), event.json()["entrants"][0]["name"]) == ({"Ann": 61, "Bo": 55}, "Bo")
    undoing = number_of(event.rule("revert", wrong))
    assert event.json()["entrants"][0]["name"] == "Ann"
    listed = (
        f"Ruling {wrong} \\(reverted by ruling {undoing}\\): .*Bo.* 55.*\n.*by Organiser.*A test"
    )
    assert re.search(listed, event("rulings"))
    event.rule("result", "--table", 1, "Ann=62", "Bo", "--places", "1,2")
    assert scores(event) == {"Ann": 62, "Bo": 55}


def test_a_round_is_previewed_reseated_unpaired_and_made_the_last(create, brewhouse):
    event = create(PAIRS, "Ann Bo Cy Dev Eve")
    assert "start --hold" in event.refused("preview")
    assert "Round 1, as planned" in event("start", "--hold")
    event.rule("reseat", "1=Ann,Bo", "2=Cy,Dev", "bye=Eve")
    assert event.seats("preview") == [["Ann", "Bo"], ["Cy", "Dev"]]
    event("next")
    event.rule("reseat", "--swap", "Bo", "Eve")
    assert event.seats() == [["Ann", "Eve"], ["Cy", "Dev"]]
    assert "table 2 would have 1" in event.refused("reseat", "1=Ann,Eve,Cy", "--reason", "No")
    assert "already" in event.refused("reseat", "1=Ann,Eve", "--reason", "No")
    assert "Round 1 waits for a judge" in event.rule("unpair")
    event.rule("rename", "Bo", "Bob")
    assert "Bob" in event("next")
    assert "finishes once this round is complete" in event.rule("finish")
    for number, names in enumerate(event.seats(), 1):
        event.rule("result", "--table", number, *names)
    assert "5 players, finished" in event("watch")
    event("archive", "-o", "open.zip")
    assert brewhouse("verify", "open.zip").status == 0


def test_time_is_added_in_days_and_called(create):
    event = create("--table-size 2 --clock 2d --round-limit 14d", "Ann Bo Cy Dev")
    assert "Time is called at" in event("start")
    assert "another 3 days" in event.rule("add-time", "--table", 1, "--time", "3d")
    event.rule("add-time", "--table", 1, "--seconds", 60)
    first, second = (int(table["endTimeMs"]) for table in event.json("pairings")["tables"])
    assert first - second == (3 * 86_400 + 60) * 1000
    event.rule("call-time", "--table", 2)
    assert [table["timeCalled"] for table in event.json("pairings")["tables"]] == [False, True]
    event.rule("cancel")


def test_a_ruling_whose_reply_is_dropped_applies_once(create, stack, monkeypatch):
    event = create(f"{PAIRS} --round-limit 50m", "Ann Bo")
    event("start")
    monkeypatch.setenv("BREWHOUSE_TOKEN", credential_file(stack.http_url).load().access_token)
    with Proxy(int(stack.http_url.rpartition(":")[2])) as proxy:
        proxy.drop_reply(to=b"A test")
        event.rule("add-time", "--table", 1, "--time", "5m", "--server", f"http://{proxy.address}")
        assert proxy.dropped_replies == 1
    assert len(event.json("rulings")["rulings"]) == 1


@pytest.mark.parametrize("arrives", [True, False])
def test_a_command_that_got_no_answer_can_be_run_again(create, monkeypatch, arrives):
    event = create(PAIRS, "Ann Bo")
    event("start")
    event.rule("result", "--table", 1, "Ann", "Bo")
    event("next")
    unary = Caller.unary

    async def cut_off(caller, path, request):
        is_ruling = path.endswith("MakeRuling")
        reply = await unary(caller, path, request) if arrives or not is_ruling else None
        if is_ruling:
            raise CallError(StatusCode.UNAVAILABLE, "The connection was lost.")
        return reply

    with monkeypatch.context() as patch:
        patch.setattr(Caller, "unary", cut_off)
        assert "may have been made" in event.refused("unpair", "--reason", "A test")
    assert ("Nothing more was done" in event.rule("unpair")) == arrives
    assert event.json()["roundNumber"] == 1
    assert "Unpaired round 1" in event.rule("unpair")


def test_a_semi_final_is_reversed_only_once_the_final_is_unpaired(create):
    event = create(f"{PAIRS} --format knockout --third-place", "Ann Bo Cy Dev")
    event("start")
    semi_finals = [sorted(names) for names in event.seats()]
    for number, names in enumerate(semi_finals, 1):
        event.rule("result", "--table", number, *names)
    assert "for third place" in event("next")
    reversal = ("--round", 1, "--table", 1, *reversed(semi_finals[0]))
    assert "Unpair round 2 first" in event.refused("result", *reversal, "--reason", "Misread")
    event.rule("unpair")
    event.rule("result", *reversal)
    drawn = event("bracket")
    assert f"1. {semi_finals[0][1]}" in drawn
    assert "Third place" in drawn
