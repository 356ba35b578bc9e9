"""Numbers that the other side says without digits: `0 guests` as `no guests`, `7 days` as `a week`."""

import math
from decimal import Decimal
from functools import cache

import regex

from namesake.check.numbers.sides import Reading
from namesake.check.numbers.vocabulary import vocabulary
from namesake.check.numbers.words import number_words
from namesake.find.values.quantities import Quantity
from namesake.find.values.units import PERCENT, convert, dimension
from namesake.text.scripts import ATTACHING

# Words that CLDR's spelling rules lack, in the commoner languages. A `*` stands for any ending.
_WORDS = {
    0: """no none not nothing never without zero* empty kein* nicht* ohne null* leer* aucun* pas sans nul*
        ning* sin cero nessun* non senza nenhum* não sem geen niet ingen inga inget ei brak nie żad* žádn*
        bez нет не без нул* нол* немає жодн* няма yok sıfır* nincs niciun* fără tidak không 无 無 没 沒 未 零
        なし ない ません ゼロ 없 لا بدون אין ללא κανέν* καμ* χωρίς μηδ*""",
    1: """a an once single one* first per each every ein* erst* pro je jede* un une uno una um uma seul* unique
        premi* prim* een én en ett et yksi yhde* jed* pierw* prv* одн* один* един* перв* перш* bir* ilk tek egy*
        sebuah satu một 一 单 單 首 每 初 毎 한 하나 첫 ένα* μία μια""",
    2: """twice both double* dual pair couple second* two* beide* doppel* zweit* paar deux* doubl* ambos ambas dobl*
        doppi* entramb* dubbel* båda tvåf* dw* dv* oba обо* оба обе дв* подвійн* iki* çift két* 两 兩 双 雙 倍 二 両
        두 둘 이중""",
    3: "thrice tripl* treble* trio third* dreif* dritt* tiers terc* трех* трёх* трой* трьох* 三",
    4: "quadr* quarter* viertel* quart* cuart* четыр* 四",
    10: "decade* jahrzehnt* décennie* década* decenni* десятилет* dešimtme* 十",
    12: "dozen* dutzend* douzaine* docena* dozzin* noon midday midnight mittag* mitternacht midi minuit",
    14: "fortnight*",
    15: "fortnight* quarter* viertel* quart* quinzaine quincena*",
    100: "centur* jahrhundert* siècle* siglo* secol* век* 百 世纪",
}
_HALF = "half* halb* hälfte anderthalb eineinhalb demi* moitié medi* mitad metà mezz* meio meia metade pół* "
_HALF += "пол* pus* yar* 半 반"
_ALL_THE_TIME = regex.compile(r"24\s?[/x×*]\s?7(?:\s?/\s?365)?|7\s?[/x×*]\s?24")
_FALL = regex.compile(
    r"(?i)\b(?:down|off|fell|fall|drop|decreas|declin|loss|lost|less|lower|discount|deficit|rückgang|verlust"
    r"|rabatt|weniger|baisse|perte|réduction|remise|descuento|скидк|сниж)|下降|下跌|减少|減"
)
_COUNTED = regex.compile(r"[\s-]?\p{L}").match
# Their nouns have forms for one and for two.
_WITH_DUAL = ("ar", "he", "mt")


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
    values = {one.value, *one.amounts()}
    if words and any(next(words.find(value, other.folded), None) for value in values):
        return True
    months = vocabulary(other.language)
    return one.value <= 12 and any(months.months[name] == one.value for name in months.month.findall(other.folded))


def is_one_unit(one: Quantity, other: Reading) -> bool:
    """Whether the other side names a unit that the quantity is one or a half of: `an hour` for `60 minutes`."""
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
    if any(found.start() <= start < found.end() for found in _ALL_THE_TIME.finditer(side.view, max(start - 8, 0), end + 8)):
        return True
    if label != "NUMBER" or one.value is None or one.factor > 1:
        return False
    is_half = one.value % 1 == Decimal("0.5") if one.value < 100 else False
    is_half = is_half or (one.value == 50 and PERCENT in one.units()) or "1/2" in side.view[max(start - 2, 0) : end + 2]
    if is_half and _pattern(_HALF).search(other.folded):
        return True
    if one.value not in _WORDS:
        return False
    counts = bool(_COUNTED(side.view, end))
    if counts and one.value in (1, 2) and other.language[:2] in _WITH_DUAL:
        return True
    if one.value == 1 and any(dimension(unit) == "duration" for unit in one.units()):
        return True  # `1 day ago`, `yesterday`
    # `a` and `not` are in most sentences, so they stand only for a number that counts something.
    return (counts or one.value > 1) and bool(_pattern(_WORDS[int(one.value)]).search(other.folded))


def says_a_fall(side: Reading) -> bool:
    """As `down 5%` does for `-5 %`."""
    return bool(_FALL.search(side.view))
