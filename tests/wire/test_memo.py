from brewhouse.wire import memo


def test_a_memo_computes_once_and_starts_afresh_when_it_is_full(monkeypatch):
    monkeypatch.setattr(memo, "_MOST_KEPT", 2)
    computed = []
    double = memo.memo(lambda number: computed.append(number) or 2 * number)

    assert [double(number) for number in (1, 2, 1, 3, 1)] == [2, 4, 2, 6, 2]
    assert computed == [1, 2, 3, 1]
