"""Made-up values for synthetic test sets, for corpora that hold too few real ones."""

import string
import uuid
from collections.abc import Callable
from functools import cache
from ipaddress import IPv6Address
from random import Random

import emoji

_NOUNS = (
    "account", "archive", "basket", "branch", "budget", "cache", "channel", "client", "course", "device",
    "event", "folder", "garden", "guide", "harbour", "invoice", "journal", "label", "library", "market",
    "member", "module", "network", "order", "photo", "project", "queue", "recipe", "report", "server",
    "session", "station", "studio", "ticket", "travel", "volume", "weather", "window",
)  # fmt: skip
_ONSETS = (*"bdfghjklmnprstvz", "br", "ch", "kr", "sh", "st", "tr")
_VOWELS = (*"aeiou", "ai", "ei", "ou")
_CODAS = ("", "", "", *"klmnrs")
# Reserved by RFC 2606, so that no value is anyone's address.
_DOMAINS = ("example.com", "example.org", "example.net", "example", "test")
_COMMON_DOMAINS = _DOMAINS[:3]


def _invented_word(random: Random) -> str:
    syllables = (random.choice(_ONSETS) + random.choice(_VOWELS) for _ in range(random.randint(1, 3)))
    return "".join(syllables) + random.choice(_CODAS)


def _word(random: Random) -> str:
    return random.choice(_NOUNS) if random.random() < 0.7 else _invented_word(random)


def _words(random: Random, separator: str, most: int) -> str:
    return separator.join(_word(random) for _ in range(random.randint(1, most)))


def _code(random: Random, alphabet: str, length: int) -> str:
    return "".join(random.choices(alphabet, k=length))


def _integer(random: Random, digits: int) -> str:
    return str(random.randrange(10 ** (digits - 1) if digits > 1 else 0, 10**digits))


def _url(random: Random) -> str:
    if random.random() < 0.2:
        url = f"www.{_word(random)}.{random.choice(_COMMON_DOMAINS)}"
    else:
        scheme = random.choice(("https", "https", "https", "http"))
        port = random.choice((":8080", ":8443")) if random.random() < 0.05 else ""
        url = f"{scheme}://{_words(random, '-', 2)}.{random.choice(_DOMAINS)}{port}"
    depth = random.randint(0, 4)
    for _ in range(depth):
        slug = _words(random, random.choice("-_"), 3)
        key = _code(random, string.ascii_letters + string.digits, random.randint(6, 12))
        url += "/" + random.choices((slug, _integer(random, 4), key), (6, 1, 1))[0]
    if depth:
        url += random.choice(("", "", "", "/", ".html", ".pdf", ".php"))
        if random.random() < 0.25:
            keys = random.sample(("id", "page", "q", "ref", "v"), random.randint(1, 3))
            url += "?" + "&".join(f"{key}={_integer(random, random.randint(1, 5))}" for key in keys)
        if random.random() < 0.1:
            url += f"#{_word(random)}"
    return url


def _email(random: Random) -> str:
    first, last = _invented_word(random), _invented_word(random)
    forms = (
        f"{first}.{last}",
        f"{first[0]}{last}",
        f"{first}_{last}",
        f"{first}{_integer(random, 2)}",
        f"{first}+{_word(random)}",
        f"{first.title()}.{last.title()}",
        random.choice(("info", "support", "press", "no-reply", "billing")),
    )
    user = random.choice(forms)
    host = f"{_word(random)}." if random.random() < 0.8 else ""
    return f"{user}@{host}{random.choice(_COMMON_DOMAINS)}"


@cache
def _emoji_groups() -> tuple[list[str], list[str]]:
    """Single characters, and sequences. Drawn as one list, most values would be skin-tone variants."""
    qualified = emoji.STATUS["fully_qualified"]
    whole = sorted(text for text, data in emoji.EMOJI_DATA.items() if data["status"] == qualified)
    return [text for text in whole if len(text) == 1], [text for text in whole if len(text) > 1]


def _emoji(random: Random) -> str:
    single, sequences = _emoji_groups()
    return random.choice(single if random.random() < 0.7 else sequences)


def _number(random: Random) -> str:
    """Digits only, which read the same in every locale. Each column of Post's Table 6 is as likely."""
    return _integer(random, random.choice((1, 2, 3, 4, random.randint(5, 9))))


def _time(random: Random) -> str:
    time = f"{random.randrange(24):0{random.choice((1, 2))}}:{random.randrange(60):02}"
    return f"{time}:{random.randrange(60):02}" if random.random() < 0.2 else time


def _version(random: Random) -> str:
    release = f"{random.randrange(10)}.{random.randrange(30)}.{random.randrange(40)}"
    suffix = random.choice(("-rc1", "-rc2", "-beta", "-alpha.3")) if random.random() < 0.15 else ""
    return random.choice(("", "", "v")) + release + suffix


def _ip(random: Random) -> str:
    """From the ranges for private networks and for documentation."""
    if random.random() < 0.2:
        return str(IPv6Address(0x20010DB8 << 96 | random.getrandbits(random.choice((16, 32, 96)))))
    network = random.choice(("10", "172.16", "192.168", "192.0.2", "198.51.100", "203.0.113"))
    return network + "".join(f".{random.randint(1, 254)}" for _ in range(3 - network.count(".")))


def _identifier(random: Random) -> str:
    letters = _code(random, string.ascii_uppercase, random.randint(2, 4))
    forms = (
        f"{letters}-{_integer(random, random.randint(3, 6))}",
        f"{letters}{_integer(random, random.randint(2, 5))}",
        f"{letters[0]}{_integer(random, 2)}{letters[1]}{_integer(random, 3)}",
        "0x" + _code(random, "0123456789ABCDEF", random.choice((4, 8))),
        str(uuid.UUID(int=random.getrandbits(128), version=4)),
    )
    return random.choice(forms)


def _placeholder(random: Random) -> str:
    name, position = _words(random, "_", 2), random.randint(1, 4)
    forms = (
        random.choice(("%s", "%d", "%i", "%u", "%.2f", "%02d", "%ld")),
        f"%{position}${random.choice('sd')}",
        f"%({name}){random.choice('ssd')}",
        f"{{{name}}}",
        f"{{{position - 1}}}",
        f"{{{{{name}}}}}",
        f"${{{name}}}",
    )
    return random.choice(forms)


def _markup(random: Random) -> str:
    forms = (
        f"<{random.choice(('b', 'i', 'em', 'strong', 'code', 'kbd', 'small'))}>",
        f'<a href="/{_words(random, "/", 3)}">',
        f'<span class="{_words(random, "-", 2)}">',
        f'<g id="{random.randint(1, 99)}">',
        f'<img src="{_word(random)}.png"/>',
        f'<x id="{random.randint(1, 99)}"/>',
        random.choice(("<br>", "<br/>", "<hr/>")),
        random.choice(("&amp;", "&nbsp;", "&copy;", "&hellip;", "&#8594;")),
    )
    return random.choice(forms)


GENERATORS: dict[str, Callable[[Random], str]] = {
    "NUMBER": _number,
    "TIME": _time,
    "VERSION": _version,
    "IP": _ip,
    "IDENTIFIER": _identifier,
    "URL": _url,
    "EMAIL": _email,
    "EMOJI": _emoji,
    "PLACEHOLDER": _placeholder,
    "MARKUP": _markup,
}
