import pytest

from brewhouse.lookalikes import NameIndex


def alike(one, other):
    names = NameIndex()
    names.add(one, 1)
    return bool(names.like(other))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ann", "\u0410nn"),
        ("Ann Lee", "\u0430nn  LEE"),
        ("Bob", "\u0412ob"),
        ("Nick", "\u039dick"),
        ("Coco", "\u0421\u043e\u0441\u043e"),
        ("Ian", "lan"),
        ("Tom", "Torn"),
        ("O'Neil", "O\u2019Neil"),
        ("Zoë", "Zoe\u0308"),
        ("Strauß", "STRAUSS"),
        ("Emma", "\uff25\uff4d\uff4d\uff41"),
        ("Ann Lee", "A\u200dnn\ufe0f \u200b\u00a0Lee\u3164"),
    ],
)
def test_names_that_look_the_same(one, other):
    assert alike(one, other)
    assert alike(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ian", "Lan"),
        ("Ali", "All"),
        ("Zoë", "Zoe"),
        ("Søren", "Soren"),
        ("Anna", "Анна"),
        ("Ann Lee", "Annlee"),
        ("王伟", "王玮"),
        ("محمد", "محمود"),
    ],
)
def test_names_that_a_reader_tells_apart(one, other):
    assert not alike(one, other)
