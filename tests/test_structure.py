import pytest

from namesake.find.patterns import Patterns
from namesake.find.structure import is_ordered, pair_tags, tag_role


@pytest.mark.parametrize(
    ("role", "texts"),
    [
        ("open", ["<b>", '<a href="/x/">', "<0>", "<link>"]),
        ("close", ["</b>", "</xliff:g >", "</link>"]),
        (None, ["<br>", "<BR>", '<img src="a">', '<x id="1"/>', "&amp;", "<!-- a -->", "%s"]),
    ],
)
def test_tag_roles(role, texts):
    assert {tag_role(text) for text in texts} == {role}


@pytest.mark.parametrize(
    ("line", "pairs"),
    [
        ("<b>1<i>x</i></B>", {0: 4, 2: 3}),
        ("<b><b></b></b>", {0: 3, 1: 2}),
        ("<ul><li></ul>", {0: 2}),
        ("<b><i></b></i>", {0: 2}),
        ("</b><b>", {}),
    ],
)
def test_tags_pair_when_they_nest(line, pairs):
    assert pair_tags(line, Patterns().find(line)) == pairs


@pytest.mark.parametrize(
    "text", ["%s", "%5.2f", "%20d", "%@", "{}", "{:>3}", '<a href="%s">', "http://a.org/%d/%20", "a.org/{}"]
)
def test_ordered(text):
    assert is_ordered(text)


@pytest.mark.parametrize(
    "text",
    ["%%", "%%s", "%1$s", "%(x)s", "%Y", "%n", "{0}", "{n:%d}", "{{}}", "http://a.org/a%20d", "a.org/%d0%b0"],
)
def test_not_ordered(text):
    assert not is_ordered(text)


def test_sized_integers_are_ordered_and_qt_arguments_are_not():
    texts = ["%<PRIu64>", "%I64d", "%1$<PRIu64>", "%10", "%L1", "%Ln"]
    assert [text for text in texts if is_ordered(text)] == ["%<PRIu64>", "%I64d"]
