import pytest

from boosting_lab.errors import InputError
from tests.engine.data.tables.grids import get_rows, join_notes, load

BODY = "".join(f"{3 + index * 1.4:.1f},{index}\n" for index in range(24))


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1252", "temperature (°C)"),
        ("cp1252", "price (£)"),
        ("cp1252", "price (€)"),
        ("cp1252", "Brébeuf (données non disponibles)"),
        ("gb18030", "城市价格"),
        ("cp949", "도시 가격"),
    ],
)
def test_legacy_encoding_is_detected_and_reported(encoding, name):
    grid = load(f"height,{name}\n{BODY}".encode(encoding))
    assert (grid.names, grid.encoding) == (["height", name], encoding)
    assert f"read as {encoding}" in join_notes(grid)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_unicode_is_detected_without_a_note(encoding):
    grid = load(f"größe,цена\n{BODY}".encode(encoding))
    assert (grid.names, grid.notes) == (["größe", "цена"], ())


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_non_ascii_text_after_a_long_ascii_prefix_is_decoded(encoding):
    grid = load(("town,rank\n" + f"{'x' * 100},1\n" * 3_000 + "Köln,2\n").encode(encoding))
    assert grid.columns[0][-1:].tolist() == ["Köln"]


@pytest.mark.parametrize(("encoding", "name"), [("cp1251", "город"), ("cp932", "東京")])
def test_encoding_option_overrides_detection(encoding, name):
    grid = load(f"height,{name}\n{BODY}".encode(encoding), encoding=encoding)
    assert (grid.names[1], grid.encoding, grid.notes) == (name, encoding, ())


def test_unknown_encoding_is_rejected():
    with pytest.raises(InputError, match="klingon"):
        load(b"a,b\n1,2\n", encoding="klingon")


def test_utf8_with_an_invalid_byte_is_rejected_unless_the_encoding_is_set():
    data = "größe,blüte\n".encode() + b"3,sp\xe4t\n" + "4,früh\n".encode()
    with pytest.raises(InputError, match=r"UTF-8, but line 2 .* encoding option"):
        load(data)
    grid = load(data, encoding="utf-8")
    assert get_rows(grid) == [["3", "sp\ufffdt"], ["4", "früh"]]
    assert [note.line for note in grid.notes] == [2]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8"])
def test_second_file_is_unicode_or_has_the_expected_encoding(encoding):
    grid = load("miasto,pokoje\nŁódź,2\n".encode(encoding), expected_encoding="cp1250")
    assert get_rows(grid) == [["Łódź", "2"]]
