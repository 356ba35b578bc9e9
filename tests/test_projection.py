import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesake.alignment.aligner import tokens, train_aligner
from namesake.errors import NamesakeError
from namesake.prepare import projection
from namesake.prepare.projection import copies, project_file
from namesake.text.files import read_spans, write_lines, write_records
from namesake.text.spans import Span
from namesake.text.words import WordEdges


def project(line, spans, other, links):
    return projection.project(WordEdges.of(line), spans, WordEdges.of(other), links)


def projected(line, name, other, links):
    start = line.index(name)
    return [span.text(other) for span in project(line, [Span(start, start + len(name), "X")], other, links)]


def test_a_verbatim_name_beats_wrong_links():
    assert projected("Lena Vogel sings", "Lena Vogel", "Heute singt Lena Vogel", {(0, 0)}) == ["Lena Vogel"]


def test_links_choose_among_verbatim_places():
    spans = project("Bush saw a bush", [Span(0, 4, "PERSON")], "Einen Bush sah Bush", {(0, 3)})
    assert spans == [Span(15, 19, "PERSON")]


def test_a_repeated_name_takes_each_place_once():
    spans = [Span(0, 3, "X"), Span(4, 7, "X")]
    assert project("Ann Ann", spans, "Ann und Ann", {(0, 0), (1, 0)}) == [Span(0, 3, "X"), Span(8, 11, "X")]


def test_scattered_links_give_their_longest_run():
    other = "Gestern sagten uns die Vereinten Nationen, es sei gut"
    links = {(0, 0), (0, 3), (0, 4), (1, 5), (1, 6), (1, 9)}
    assert projected("United Nations", "United Nations", other, links) == ["Vereinten Nationen"]


def test_a_name_with_no_fitting_links_is_dropped():
    other = "Alle Wörter Dieses Langen Satzes Hängen Daran ."
    assert projected("EU", "EU", other, set()) == []
    assert projected("EU", "EU", other, {(0, 7)}) == []
    assert projected("EU", "EU", other, {(0, j) for j in range(7)}) == []


@pytest.mark.parametrize("tagged_side", ["source", "target"])
def test_project_file(tmp_path, tagged_side):
    english = ["Munich is big", "Munich", "big", "is", ""] * 5
    german = ["nur München ist groß", "München", "groß", "ist", ""] * 5
    source, target = (english, german) if tagged_side == "source" else (german, english)
    paths = [tmp_path / name for name in ("source", "target", "spans", "aligner", "output")]
    write_lines(paths[0], source)
    write_lines(paths[1], target)
    write_records(paths[2], ([Span(0, 6, "CITY")] if "Munich" in line else [] for line in english))
    train_aligner(zip(map(tokens, source), map(tokens, target), strict=True), paths[3])
    project_file(paths[:2], *paths[2:4], tagged_side, paths[4])
    assert list(read_spans(paths[4])) == [[Span(4, 11, "CITY")], [Span(0, 7, "CITY")], [], [], []] * 5

    write_records(paths[2], [[]])
    with pytest.raises(NamesakeError, match="unequal length"):
        project_file(paths[:2], *paths[2:4], tagged_side, paths[4])


@given(
    st.lists(st.sampled_from(["Ann", "Lee", "Oslo", "und"]), max_size=5).map(" ".join),
    st.sets(st.sampled_from([Span(0, 7, "A"), Span(8, 12, "B"), Span(13, 16, "C")])).map(sorted),
)
def test_where_names_are_copied_the_links_would_change_nothing(other, names):
    places = copies("Ann Lee Oslo Lee", names, other)
    crossed = {(i, j) for i, j in enumerate(reversed(range(len(other.split()))))}
    assert places is None or sorted(places) == project("Ann Lee Oslo Lee", names, other, crossed)


def test_a_name_that_is_missing_or_stands_twice_is_no_copy():
    found = [copies("Ann", [Span(0, 3, "X")], other) for other in ("Da ist Ann", "Anna", "Ann und Ann")]
    assert found == [[Span(7, 10, "X")], None, None]
