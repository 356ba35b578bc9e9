"""Values in the check and in translation, beyond the cases of `cases/audit.jsonl`."""

import random
from functools import cache

import pytest

from namesake.check.checker import Checker
from namesake.check.diagnosis import diagnose
from namesake.find.full import FullPatterns
from namesake.find.patterns import Patterns
from namesake.find.values.writing import write_values
from namesake.protect.groups import group_values
from namesake.text.spans import replace

checker = cache(Checker)


def rows(table):
    return [tuple(cell.strip() for cell in row.split("|")) for row in table.strip().splitlines()]


def gravest(languages, source, output):
    problems = checker(*languages.split("-")).check(source, output).problems
    severities = [problem.severity for problem in problems if problem.label != "LINE"]
    return min(severities, default="clean")


def written(languages, line, **options):
    source, target = languages.split("-")
    values = write_values(line, FullPatterns(None, source).find(line), source, target, **options)
    return replace(line, [value.span for value in values], [value.text for value in values])[0]


CLEAN = """
    de-en | 5 mg und 5 g | 5 g and 5 mg
    de-en | 2,125 kg und 2.125 kg | 2,125 kg and 2.125 kg
    de-en | 20 % mehr | 20 per cent more
    de-en | 5 bis 10 % | 5% to 10%
    de-en | 2 bis 3 Mio. € | €2 million to €3 million
    de-en | 3 Mrd. Dollar | $3bn
    de-en | 12 Kilometern | 12 kilometres
    de-en | 50 km/h | 50 kilometers an hour
    de-en | Er ist 25 Jahre alt | He is aged 25
    de-en | 5 mg | 0.005 g
    de-en | 1 h 30 min | 90 minutes
    de-en | 3/4 Liter | 0.75 litres
    de-en | 1½ kg | 1 1/2 kg
    de-en | 10⁶ Byte | 10^6 bytes
    de-en | <b>5</b> mg | <b>5</b> milligrams
    de-en | +49 30 1234 5678 | +49-30-1234-5678
    de-en | DE89 3704 0044 0532 0130 00 | DE89370400440532013000
    de-en | zwei Tage | 2 days
    de-en | Python 3.100 | Python 3.100
    de-en | die B 27 | the B27
    de-en | 3 Mio. € und 5 mg | three million euros and five milligrams
    de-en | vom 3. April bis 5. Mai | from April 3 to May 5
    en-de | 6'2" | 1,88 m
    en-de | 70 °F | 21 °C
    en-de | 6 ft 2 in | 1,88 m
    en-de | 10 miles | 10 Meilen (16 km)
    en-de | 1024 KB | 1 MB
    en-de | every 60 minutes | jede Stunde
    en-de | protocol v2 | Protokoll Version 2
    en-de | in 2018 millions left | 2018 gingen Millionen
    fr-en | 5 livres | 5 books
    en-ca | 67 km. | 67 km.
    en-ru | 12 MB | 12 МБ
    en-ru | $5 million | 5 млн долларов
    en-ja | 5 km | 5キロ
    en-zh | $3 million | 300万美元
    en-zh | in December | 12月
    en-tr | 2.5% more | %2,5 daha
    tr-en | %50 indirim | 50% off
    en-fr | 12/24/2019 | 24/12/2019
"""
WARNINGS = """
    de-en | Die Ports 80,443 sind offen | Ports 80,443 are open
    de-en | Die Ports 80,443 sind offen | Ports 80.443 are open
    de-en | 12 MB groß | 12 megs large
    de-en | 12 MB | 12 MiB
    de-en | drei Millionen | 3 billion
    de-en | 20 mehr | 20% more
    de-en | -5 % heute | down 5% today
    de-en | Seiten 10-20 | pages 20-10
    en-es | in (-1, 255) | en (-1,255)
    en-de | version 2.5 | Version 2,5
    en-de | 2 times | doppelt
    en-de | a 6 digit code | ein sechsziffriger Code
    en-fr | on 03/04/2019 | le 03/04/2019
    en-lt | line 3 | trečioje eilutėje
    en-sr | UTF8 | УТФ-8
"""
ERRORS = """
    de-en | 20 % der Dateien | 20 of the files
    de-en | 20 % | 20 ‰
    de-en | 50 € für alle | 50 for all
    de-en | 50 Euro | 50 dollars
    de-en | 5 mg und 7 g | 5 g and 7 mg
    de-en | 5 Tage | 5 hours
    de-en | 5 mg | five grams
    de-en | 3 Mio. | three
    de-en | 5 mg/kg | 5 mg/g
    de-en | am 3. April | on May 3
    de-en | 20 °C | 20 °F
    de-en | 50 km/h | 50 km
    de-en | 12 km | 9 miles
    de-en | 1 km | 1,100 m
    de-en | 3 Dateien | 3 million files
    de-en | 3 Milliarden | 3 billion million
    de-en | 3 Billionen | 3 billion
    de-en | Der Wert ist –5 | The value is 5
    de-en | ±5 mm | 5 mm
    de-en | 1,5e-3 | 1.5e3
    de-en | ¾ | ¼
    de-en | 640x480 | 480x640
    de-en | range(1,10) | range(1.10)
    de-en | 52.520, 13.405 | 52,520, 13,405
    de-en | 030 1234567 | 1234567 030
    de-en | +49 30 1234 5678 | 49 30 1234 5678
    de-en | DE89 3704 0044 0532 0130 00 | DE89 0044 3704 0532 0130 00
    de-en | 2 Äpfel | twenty-two apples
    en-de | 12,500 people | 12,500 Menschen
    en-de | Step 1 | Schritt
    en-de | 0 guests | 1 Gast
    en-de | 10 miles (16 km) | 11 Meilen (16 km)
    en-de | Preset1 | Vorgabe2
    en-de | $5m | 5 $
    en-de | Page %1 | Seite 1%
    en-fr | 12 MB | 12 Go
    en-ru | 5 mg | 5 г
    en-ru | 3 million | 3 миллиарда
    en-zh | 5 km | 5米
    en-zh | The value is 1 | 值为-1
    en-tr | 50% | %60
"""


@pytest.mark.parametrize(
    ("languages", "source", "output", "expected"),
    [
        (*row, expected)
        for table, expected in ((CLEAN, "clean"), (WARNINGS, "warning"), (ERRORS, "error"))
        for row in rows(table)
    ],
)
def test_a_value_has_its_verdict(languages, source, output, expected):
    assert gravest(languages, source, output) == expected


def test_a_changed_value_is_shown_with_its_unit():
    source, output = "Nimm 5 mg ein", "Take 5 g"
    (fault,) = diagnose(checker("de", "en").check(source, output), source, output)
    assert (fault.kind, fault.text, fault.found) == ("changed", "5 mg", "5 g")


WRITTEN = """
    de-en | 20 % der | 20% der
    de-en | beträgt 3 Mio. €. | beträgt 3 million €.
    de-en | Es sind 3 Mio. | Es sind 3 million.
    de-en | 1,5 Milliarden Euro | 1.5 billion euros
    de-en | 2,125 kg | 2.125 kg
    de-en | 12 Kilometer | 12 kilometers
    de-en | 3 Mrd. Dollar | 3 billion dollars
    de-en | Die Stadt hat 3.100 Einwohner | Die Stadt hat 3,100 Einwohner
    de-en | Der Wert ist –3,5. | Der Wert ist –3.5.
    de-en | Stärke 7,5 | Stärke 7.5
    de-en | 1,5e-3 | 1.5e-3
    de-tr | 20 % | %20
    tr-en | %50 indirim | 50% indirim
    en-de | 12,34,567.5 | 1.234.567,5
    en-de | $1.5bn | $1,5 Milliarden
    en-de | 1 million | 1 Million
    en-fr | 3 million euros | 3 millions €
    en-zh | 2 to 3 million | 200万 to 300万
    zh-en | 3.5亿 | 350 million
    ja-en | 1万2000 | 12,000
    ar-en | ١٢٬٥٠٠٫٥ | 12,500.5
    en-fa | 12,500.5 | ۱۲٬۵۰۰٫۵
    de-hi | 1.234.567 | 12,34,567
    de-es | 1.250 | 1250
    de-pl | 1.250 | 1250
    de-es | 12.500 | 12.500
    de-es_MX | 1.250 | 1,250
    fr-en | 12 Mo | 12 MB
    fr-en | 22.000 euros | 22,000 euros
    ru-en | 5 км | 5 km
"""
COPIED = """
    de-en | Rufen Sie range(1,10) auf.
    de-en | Nimm werte[1,2] oder x=1,5.
    de-en | Python 3.100
    en-de | 2.1. General rules
    de-en | Blender 3.100 ist da
    de-en | Die Adresse beginnt mit 192.168
    de-en | Die IP-Adresse beginnt mit 10.100.
    de-en | 52.520, 13.405
    de-en | Meier,12,500
    de-en | Die Ports 80,443 müssen offen sein.
    de-en | Siehe die Seiten 10,11.
    de-en | Die Knoten 3,4 sind aus.
    de-en | vor 3 Tagen um 16.45 Uhr
    de-en | 5 Millionäre, 3 Knoten und 20 Grad
    en-de | 5 new messages
    en-de | It needs iOS 12.1, or versions 2.1 and 2.2.
    en-de | See section 3.2 at 4.45pm.
    en-de | At 52.520° N
    en-de | 10,100,100,100
    en-fa | range(1, 10)
    xx-en | 1,5 Mio.
"""


@pytest.mark.parametrize(
    ("languages", "line", "expected"), [*rows(WRITTEN), *((*row, row[1]) for row in rows(COPIED))]
)
def test_values_are_written_for_the_target(languages, line, expected):
    assert written(languages, line) == expected
    assert gravest(languages, line, expected) != "error"


def test_a_value_goes_behind_one_mask():
    line = "Für 3 Mio. € oder 20 % ruft Meier,12,500 range(1,10) mit 5–10 kg"
    spans = FullPatterns().find(line)
    groups, _ = group_values(line, spans, write_values(line, spans, "de", "en"))
    assert [group.whole.text(line) for group in groups] == [
        "3 Mio. €",
        "20 %",
        "Meier,12,500",
        "range(1,10)",
        "5–10 kg",
    ]


def test_separators_can_be_left_alone():
    assert written("de-en", "1,5 Mio. und 2,125 kg", separators=False) == "1,5 million und 2,125 kg"
    assert Checker("de", "en", localise_numbers=False).check("2,125 kg", "2,125 kg").intact


@pytest.mark.parametrize(
    "text",
    [
        "1½",
        "¾",
        "10⁻⁶",
        "2^10",
        "+49 (0)30 1234-5678",
        "(555) 123-4567",
        "01 23 45 67 89",
        "978-3-16-148410-0",
        "4111 1111 1111 1111",
        "GB29 NWBK 6016 1331 9268 19",
    ],
)
def test_digits_that_belong_together_are_one_span(text):
    line = f"Hier {text} bitte"
    assert [span.text(line) for span in FullPatterns().find(line)] == [text]


@pytest.mark.parametrize(
    "text", ["(9250) 12.500", "2016 2017 2018", "01-02-2019", "+1 000 000", "0800-1700", "1939-1945"]
)
def test_amounts_dates_and_lists_are_no_digit_strings(text):
    assert {span.label for span in FullPatterns().find(text)} == {"NUMBER"}


LANGUAGES = [
    "ar",
    "bn",
    "cs",
    "de",
    "de_CH",
    "en",
    "es",
    "fa",
    "fr",
    "hi",
    "it",
    "ja",
    "ko",
    "lt",
    "nl",
    "pl",
    "pt",
    "ru",
    "sv",
    "tr",
    "zh",
]
NUMBERS = [
    "1",
    "2",
    "17",
    "007",
    "2019",
    "1.250",
    "1,250",
    "12.500",
    "2,125",
    "3.14",
    "0,5",
    "1.234,56",
    "1,234.56",
    "80,443",
    "1½",
    "10⁶",
    "١٢٫٥",
    "１２",
]
BEFORE = [*[""] * 9, "-", "–", "±", "$", "€ ", "-€", "Python ", "Ports ", "f(", "a,", "2-", "2 bis ", "<b>"]
AFTER = [
    *["", "", "", "", "", "", "%", " %", " €", " kg", " MB", " Mo", " км", "m", "bn", " Mio.", " Mio. €"],
    *[" million", "万", "亿元", " млн", " Milliarden Euro", " miles", " Tage", " °C", "万2000", "/4", " M€"],
    *[" millions d'euros", "</b> km"],
]


def test_whatever_is_written_passes_the_check():
    generator = random.Random(17)
    for _ in range(1500):
        languages = "-".join(generator.sample(LANGUAGES, 2))
        values = (
            "".join(map(generator.choice, (BEFORE, NUMBERS, AFTER))) for _ in range(generator.randint(1, 3))
        )
        line = " xyz ".join(values)
        assert gravest(languages, line, written(languages, line)) != "error", (languages, line)


def test_what_may_be_a_part_of_an_address_is_copied_and_doubtful():
    line = "Das Netzwerk beginnt mit 172.160"
    (value,) = write_values(line, Patterns().find(line), "de", "en")
    assert (value.text, value.doubtful) == ("172.160", True)


def test_an_amount_before_an_area_code_is_no_part_of_the_phone_number():
    assert gravest("de-en", "Preis 394,93 (030) 123 4567", "Price 394.93 (030) 123 4567") == "clean"
