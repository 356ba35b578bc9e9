"""Numbers that the other side says without digits: `0 guests` as `no guests`, `7 days` as `a week`."""

import math
from decimal import Decimal
from functools import cache
from itertools import islice

import regex

from namesake.check.numbers.differences import ERROR, unit_difference
from namesake.check.numbers.sides import Reading
from namesake.check.numbers.vocabulary import vocabulary
from namesake.check.numbers.words import number_words
from namesake.find.values.quantities import Quantity
from namesake.find.values.units import PERCENT, convert, dimension
from namesake.text.scripts import ATTACHING
from namesake.text.spans import Span

# Words that CLDR's spelling rules lack, in the commoner languages. A `*` stands for any ending.
_WORDS = {
    0: """
        no none not nothing never without zero* empty kein* nicht* ohne null* leer* aucun* pas sans
        nul* ning* sin cero nessun* non senza nenhum* não sem geen niet ingen inga inget ei brak*
        nie żad* žádn* bez нет не без нул* нол* немає жодн* няма yok sıfır* nijed* nema nav nėra ekki engin*
         nincs niciun* fără tidak
        không 无 無 没 沒 未 零 なし ない ません ゼロ 없 لا بدون אין ללא κανέν* καμ* χωρίς μηδ*""",
    1: """
        a an once single per each every pro je jede* seul* unique jed* одн* един* tek egy*
        üh* yh* vien* jedn* sebuah 单
        單 每 毎 한 하나""",
    2: """
        twice both double* dual pair couple beide* doppel* paar doubl* ambos ambas dobl* doppi*
        entramb* dubbel* båda dw* dv* drug* druh* antr* oba оба обе обо* дв* подвійн* çift két* tví* 两 兩
        双 雙 倍 両 두 둘 이중 دو*""",
    3: """
        thrice tri tripl* treble* trio tiers trój* trzec* treč* tří* трех* трёх* трой* трьох* سه*""",
    4: """
        quadr* quarter* viertel* quart* cuart* czwart* ketvirt*""",
    10: """
        decade* jahrzehnt* décennie* década* decenni* десятилет* dešimtme*""",
    12: """
        dozen* dutzend* douzaine* docena* dozzin* noon midday midnight mittag* mitternacht midi
        minuit""",
    15: """
        fortnight* quarter* viertel* quart* cuarto quinzaine quincena* четверт* kwadrans רבע ربع""",
    100: """
        centur* centen* jahrhundert* siècle* siglo* secol* век* 世纪""",
    1000: "тысяч* тисяч* tysi* tisíc*",
    14: "fortnight*",
}
_WHOLLY = """
    ganz völlig voll* komplett* absolut* absolu* complet* complèt* total* entièr* entire* full* helemaal
    helt całkow* полн* повн* 完全"""
_FIRST = "pierw* pirm* prv* први прва перш* 首 初 첫"
_HALF = """
    half* halb* hälfte anderthalb eineinhalb demi* moitié medio media mitad metà mezz* meio meia
    metade pół* полов* полчаса полтор* pus* yarı* חצי نصف 半 반"""
_IDIOM = regex.compile(r"\b1:1(?= \p{L})|24\s?[/x×*]\s?7(?:\s?/\s?365)?|7\s?[/x×*]\s?24")
_FALL = regex.compile(
    r"(?i)\b(?:down|off|fell|fall|drop|decreas|declin|loss|lost|less|lower|discount|deficit|rückgang|verlust"
    r"|rabatt|weniger|baisse|perte|réduction|remise|descuento|скидк|сниж)|下降|下跌|减少|減"
)
_COUNTED = regex.compile(r"[\s-]?(?!(?:and|or|to|of|und|oder|bis|et|ou)\b)\p{L}").match
# Their nouns have forms for one and for two.
_WITH_DUAL = ("ar", "he", "mt")
_MOST_PLACES = 5
# From 2 to 39. `I` is too often a word.
_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ROMAN = {Decimal(value): "X" * (value // 10) + _UNITS[value % 10] for value in range(2, 40)}
_HEBREW = {Decimal(value): letter for value, letter in enumerate("אבגדהוזחטי", 1)}
_BEFORE_DAY = regex.compile(r"/[123][0-9]\b").match
# An ordinal, or the first part of a compound such as `3-way`. Most languages make one word of either.
_BOUND = regex.compile(r"(?:st|nd|rd|th)\b|-\p{L}").match


@cache
def _pattern(words: str) -> regex.Pattern[str]:
    def expression(word: str) -> str:
        if regex.match(f"[{ATTACHING}]", word):
            return word
        return rf"\b{word[:-1]}" if word.endswith("*") else rf"\b{word}\b"

    return regex.compile("|".join(map(expression, words.split())))


def is_spelt(one: Quantity, other: Reading) -> bool:
    """Whether the other side has the value as a number word, or as the name of a month."""
    if one.value is None:
        return False
    words = number_words(other.language)
    if words and any(next(words.find(value, other.folded), None) for value in one.amounts()):
        return True
    months = vocabulary(other.language)
    return one.value <= 12 and any(
        months.months[name] == one.value for name in months.month.findall(other.folded)
    )


def is_misspelt(side: Reading, one: Quantity, other: Reading) -> bool:
    """Whether the number's word has lost its scale, or has another unit: `5 mg` and `five grams`."""
    words = number_words(other.language)
    if not (words and one.value is not None and (one.unit or one.factor > 1)):
        return False
    if one.factor > 1 and is_spelt(one, other):
        return False
    verdicts = []
    for start, end in islice(words.find(one.value, other.folded), _MOST_PLACES):
        word = Span(start, end, "NUMBER")
        spelt = Reading(other.folded, [], [word], other.language)
        new = spelt.quantities[word]
        other_unit = new.unit and new.unit.form == "word" and unit_difference(side, one, spelt, new) == ERROR
        verdicts.append(other_unit or not one.factors() & new.factors())
    return bool(verdicts) and all(verdicts)


def is_one_unit(one: Quantity, other: Reading) -> bool:
    """Whether it is one, or a half, of a unit that the other side names: `60 minutes`, `an hour`."""
    if one.value is None or not one.unit or not 1 <= one.value < 10**7:
        return False
    amounts = (
        amount
        for unit in one.unit.meanings
        for named in other.loose_units
        for amount in convert(float(one.value), unit, named)
    )
    sizes = [1, 0.5, 1.5] if _pattern(_HALF).search(other.folded) else [1]
    return any(math.isclose(amount, size, rel_tol=0.02) for amount in amounts for size in sizes)


def may_be_reworded(side: Reading, one: Quantity, other: Reading) -> bool:
    """Whether the other side has words that may stand for the number."""
    start, end, label = one.number
    if any(
        found.start() <= start < found.end()
        for found in _IDIOM.finditer(side.view, max(start - 8, 0), end + 8)
    ):
        return True
    if label != "NUMBER" or one.value is None or one.factor > 1:
        return False
    is_half = one.value % 1 == Decimal("0.5") if one.value < 100 else False
    is_half = (
        is_half
        or (one.value == 50 and PERCENT in one.units())
        or "1/2" in side.view[max(start - 2, 0) : end + 2]
    )
    if is_half and _pattern(_HALF).search(other.folded):
        return True
    if one.value == 100 and PERCENT in one.units() and _pattern(_WHOLLY).search(other.folded):
        return True
    if one.value in _ROMAN and regex.search(rf"\b{_ROMAN[one.value]}(?:e|ème|er)?\b", other.view):
        return True
    if _BEFORE_DAY(side.view, end) and is_spelt(one, other):
        return True
    if one.value in _HEBREW and regex.search(rf"\b{_HEBREW[one.value]}[׳']", other.view):
        return True
    counts = bool(_COUNTED(side.view, end))
    if one.value <= 100 and _is_inflected(side, one, other, counts):
        return True
    if one.value == 1 and _pattern(_FIRST).search(other.folded):
        return True
    if one.value not in _WORDS:
        return False
    if counts and one.value in (1, 2) and other.language[:2] in _WITH_DUAL:
        return True
    if one.value == 1 and one.unit and one.unit.form == "word" and dimension(min(one.units())) == "duration":
        return True  # `1 day ago`, `yesterday`
    # `a` and `not` are in most sentences, so they stand only for a number that counts something.
    return (counts or one.value > 1) and bool(_pattern(_WORDS[int(one.value)]).search(other.folded))


def _is_inflected(side: Reading, one: Quantity, other: Reading, counts: bool) -> bool:
    """As in `trečioje` and `sechsstellig`. A number by itself has no sentence to inflect it."""
    if one.value is None or one.value % 1 or len(side.line.strip()) == one.number.end - one.number.start:
        return False
    words = number_words(other.language)
    if words is None:
        return counts and one.value <= 10  # It may be spelt out, for all that we know.
    if one.value <= 12 and _BOUND(side.view, one.number.end):
        is_ordinal = side.view[one.number.end] != "-"
        if (is_ordinal and not words.has_ordinals) or words.has_root(int(one.value), other.folded):
            return True
    return words.has_stem(int(one.value), other.folded, compounds=counts and one.value != 1)


def says_a_fall(side: Reading) -> bool:
    """As `down 5%` does for `-5 %`."""
    return bool(_FALL.search(side.view))
