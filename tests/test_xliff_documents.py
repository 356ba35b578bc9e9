import os
from pathlib import Path

import pytest
from lxml import etree

from namesake.errors import NamesakeError
from namesake.protect.filling import translate_document

REVIEW = '<target state="needs-review-translation" state-qualifier="mt-suggestion">'


def version_1(body):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">\n'
        f'<file source-language="en-US" target-language="de"><body>\n{body}</body></file></xliff>\n'
    )


def version_2(body):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en">'
        f'<file id="f">{body}</file></xliff>'
    )


def trans_unit(source, rest=""):
    return version_1(f'<trans-unit id="u"><source>{source}</source>{rest}</trans-unit>')


def marked(lines, dialects):
    return [f"«{line}»" for line in lines]


@pytest.fixture
def run(tmp_path):
    def translated(content, translate=marked, source="en", **options):
        path = tmp_path / "app.xlf"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return translate_document(path, translate, source, "de", **options)

    return translated


def test_only_untranslated_units_change(run):
    body = """<!-- kept -->
    <trans-unit id="1">
      <source>Open</source>{}
      <note><![CDATA[a <verb>]]></note>
      <alt-trans><source>Opens</source><target/></alt-trans>
    </trans-unit>
    <trans-unit id="2"><source>OK</source><target>OK</target></trans-unit>
    <trans-unit id="3"><source>Close</source><target state="new">Zu</target></trans-unit>
    <group translate="no"><trans-unit id="4"><source>Brand</source></trans-unit></group>"""
    after = version_1(body.format(f"\n      {REVIEW}«Open»</target>"))
    assert run(version_1(body.format(""))) == (after.encode(), ['unit "1"'], [])


@pytest.mark.parametrize("target", ["<target/>", "<target> </target>", '<target state="new">Open</target>'])
def test_empty_targets_and_waiting_copies_are_filled(run, target):
    assert run(trans_unit("Open", target)).content.decode() == trans_unit("Open", f"{REVIEW}«Open»</target>")


@pytest.mark.parametrize(
    ("source", "shown", "answer", "target"),
    [
        (
            '<g id="a">a</g> b<x id="b"/>',
            "<g1>a</g1> b<x2/>",
            "<x2/>B <g1>A</g1>",
            '<x id="b"/>B <g id="a">A</g>',
        ),
        (
            '<bpt id="1">&lt;b&gt;</bpt>a<ept id="1">[/b]</ept>',
            "<g1>a</g1>",
            "<g1>A</g1> & B",
            '<bpt id="1">&lt;b&gt;</bpt>A<ept id="1">[/b]</ept> &amp; B',
        ),
        (
            '<bx id="1"/>a<bx id="2"/>b<ex id="1"/><ex id="2"/>',
            "<u1>a<u2>b<u3>",
            "<u1>A<u2>B<u3>",
            '<bx id="1"/>A<bx id="2"/>B<ex id="1"/><ex id="2"/>',
        ),
        ('&lt;x1/&gt;<x id="1"/>', "<x1/><xx1/>", "<xx1/><x1/>", '<x id="1"/>&lt;x1/&gt;'),
        ('a <mrk mtype="protected">b</mrk>', "a <x1/>", "<x1/> A", '<mrk mtype="protected">b</mrk> A'),
    ],
)
def test_inline_codes_travel_as_tags(run, source, shown, answer, target):
    result = run(trans_unit(source), lambda lines, _: [{shown: answer}[line] for line in lines])
    assert result.content.decode() == trans_unit(source, f"{REVIEW}{target}</target>")


@pytest.mark.parametrize(
    "answer",
    [
        None,
        "<g1>a</g1>",
        "<g1><g2>a</g2></g1><x3/>",
        "<g1><g2>a</g1></g2>",
        "</g1><g2>a</g2><g1>",
        "<g1><g2>\x01</g2></g1>",
    ],
)
def test_broken_codes_leave_the_unit_untranslated(run, answer):
    content = trans_unit('<bx id="1"/><g id="2">a</g><ex id="1"/>')
    result = run(content, lambda lines, _: [answer])
    assert (result.content.decode(), result.filled) == (content, 0)
    assert 'app.xlf, line 4: unit "u" is left untranslated' in result.failed[0]


def test_codes_that_must_not_move_are_checked(run):
    source = '<ph id="1" canReorder="firstNo"/>a<ph id="2" canReorder="no"/>'
    content = version_2(f'<unit id="u"><segment><source>{source}</source></segment></unit>')
    assert "order of inline codes" in run(content, lambda lines, _: ["<u2>a<u1>"]).failed[0]


@pytest.mark.parametrize("first", [None, "Eins."])
def test_a_segmented_source_is_translated_by_segment(run, first):
    segments = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'
    rest = f"<seg-source>{segments.format('A.', 'B.')}</seg-source>"
    target = f"<target>{segments.format(first, '')}</target>" if first else ""
    expected = f"{rest}{REVIEW}{segments.format(first or '«A.»', '«B.»')}</target>"
    assert run(trans_unit("A. B.", rest + target)).content.decode() == trans_unit("A. B.", expected)


def test_version_2_marks_segments_and_protects_text_across_them(run):
    body = """<unit id="1"><segment><source>a <sm id="m" translate="no"/>b</source></segment>
    <segment><source>c<em startRef="m"/> d</source></segment></unit>
    <unit id="2" translate="no"><segment><source>e</source></segment></unit>"""
    text = run(version_2(body), lambda lines, _: [line.replace(" ", "!") for line in lines]).content.decode()
    assert '<target>a!<sm id="m" translate="no"/>b</target>' in text
    assert '<target>c<em startRef="m"/>!d</target>' in text
    assert "<segment><source>e</source></segment>" in text
    assert text.count('<segment state="translated" subState="namesake:needs-review">') == 2
    assert 'trgLang="de"' in text


def test_another_language_is_refused_unless_overridden(run):
    with pytest.raises(NamesakeError, match=r"line 3: the source language is en-US.*--any-language"):
        run(trans_unit("a"), source="fr")
    assert run(trans_unit("a"), source="fr", any_language=True).filled == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (trans_unit("a & b"), "line 4: not well-formed"),
        ("", "line 1: not well-formed"),
        ("<html/>", "line 1: not XLIFF"),
        (version_1('<trans-unit id="u"/>'), "line 4: <trans-unit> has no <source>"),
        (trans_unit("&e;").replace("?>", '?><!DOCTYPE xliff [<!ENTITY e "x">]>'), "line 4: the entity &e;"),
    ],
)
def test_a_malformed_file_names_the_line(run, content, message):
    with pytest.raises(NamesakeError, match=f"app.xlf, {message}"):
        run(content)


@pytest.mark.skipif("NAMESAKE_TEST_DATA" not in os.environ, reason="NAMESAKE_TEST_DATA is not set")
def test_published_samples_come_back_filled_with_their_codes(run):
    def codes(element):
        return [(code.tag, dict(code.attrib)) for code in element.iterdescendants("{*}*")]

    checked = 0
    for path in Path(os.environ["NAMESAKE_TEST_DATA"], "formats").glob("xliff*/*.xl*"):
        tree = etree.parse(path)
        etree.strip_elements(tree, "{*}target", with_tail=False)
        result = run(etree.tostring(tree), any_language=True)
        assert result.failed == []
        for segment in etree.fromstring(result.content).iter("{*}segment", "{*}trans-unit"):
            target = segment.find("{*}target")
            assert target is not None, f"{path}, line {segment.sourceline}"
            assert codes(target) == codes(segment.find("{*}source"))
            checked += 1
    assert checked > 100
