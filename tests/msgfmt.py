"""Seeded PO entries for each format flag, and what the real `msgfmt --check` says of them."""

import json
import random
import re
import subprocess
from typing import NamedTuple

# Form 0 is for one count, so it may leave arguments out.
PLURAL_RULE = "nplurals=3; plural=n==1 ? 0 : n%10==1 ? 1 : 2;"

_PRINTF = "%s %s %d %d %i %u %x %c %f %.2f %e %5d %-10s %05d %% %*d %.*s %ld %+d"
_NUMBERED = "%1$s %2$s %1$d %2$d %3$s %2$.1f %1$*2$d %0$s"
_BRACES = "{0} {0} {1} {2} {{ }}"
DIRECTIVES = {
    "c": f"{_PRINTF} {_NUMBERED} %lu %zu %lld %hd %p %m %Id %'d %<PRIu64> %<PRId32> %ls %Lf %lf %b",
    "objc": f"{_PRINTF} {_NUMBERED} %@ %@ %1$@ %2$@",
    "python": f"{_PRINTF} %r %a %.0s %(a)s %(a)s %(a)d %(b)s %(b)r %(n)d %(n).1f %(a).0s",
    "python-brace": _BRACES + " {a} {a} {b} {} {} {a.b} {a[0]} {a:>5} {n:.2f} {a!r} {n:,} {a:{b}} {0:d}",
    "java": "{0} {0} {1} {2} '' ' '{' {0,number} {1,number,#.#} {0,date} {1,time,short} {0,number,integer} "
    "{0,choice,0#no|1#one|1<{0}} {1,choice,0#a|1#{0,number}}",
    "java-printf": f"{_PRINTF} {_NUMBERED} %n %b %S %<s %tY %1$tm %,d %(d %#x",
    "csharp": _BRACES + " {0:N2} {1,5} {0,-8:C}",
    "javascript": f"{_PRINTF} {_NUMBERED} %j %b",
    "php": f"{_PRINTF} {_NUMBERED} %'*10s %b %F",
    "perl": f"{_PRINTF} {_NUMBERED} %vd %D %hd %lld",
    "ruby": f"{_PRINTF} {_NUMBERED} %p " + "%{a} %{a} %{b} %<a>s %<n>d %<n>.1f %5<b>s",
    "go": f"{_PRINTF} %v %v %+v %q %T %t %w %[1]s %[2]d %[2]s %[1]v %[2]*d %.2[1]f",
    "awk": f"{_PRINTF} {_NUMBERED}",
    "tcl": f"{_PRINTF} {_NUMBERED}",
    "elisp": f"{_PRINTF} {_NUMBERED} %S",
    "lua": f"{_PRINTF} %q",
    "qt": "%1 %1 %2 %3 %L1 %10 %0 %%",
    "qt-plural": "%n %Ln %1",
    "kde": "%1 %1 %2 %2 %3 %4 %10",
    "kde-kuit": "%1 %1 %2 <b>%2</b> <br/> %3 &amp; & <a>%1</a>",
    "boost": f"{_PRINTF} {_NUMBERED} %1% %2% %1% %|1$5| %|2$d| %|5|",
    "gcc-internal": "%s %qs %d %u %qD %qT %qE %<x%> %% %m %ld %wd %.*s %+D %1$s %2$qD %1$qT %2$d",
    "c++": _BRACES + " {} {} {} {:d} {:>5} {:.2f} {:{}} {0:x} {1:s}",
    "sh": "$a $a $b ${a} ${b} $name",
    "perl-brace": "{a} {a} {b} {name} {0}",
}
_NOISE = "%%%{{}}$''()<>[].,:*#|-+ 0123dsflaxI\n"
_WORDS = ("", " ", " ", " to ", " of ", ", ", "x")


class Entry(NamedTuple):
    """With a `plural`, there are three `targets`."""

    source: str
    targets: tuple[str, ...]
    plural: str | None = None


def some_directives(flag, rng):
    """Neighbours in the pool are of one style, and so more often valid together."""
    pool = DIRECTIVES[flag].split()
    start = rng.randrange(len(pool))
    return rng.choices((pool * 2)[start : start + 7], k=rng.randint(1, 3))


def sentence(directives, rng, words=_WORDS):
    return "Go " + "".join(directive + rng.choice(words) for directive in directives) + "."


def reorderings(flag: str, count: int, rng: random.Random) -> list[Entry]:
    made = []
    for _ in range(count):
        # To move Java's lone apostrophe is to quote other text.
        directives = [directive for directive in some_directives(flag, rng) if directive != "'"]
        moved = rng.choice([reordered(flag, directives, rng), rng.sample(directives, len(directives))])
        made.append(Entry(sentence(directives, rng, [" to "]), (sentence(moved, rng, [" of "]),)))
    return made


def entries(flag: str, count: int, seed: int) -> list[Entry]:
    rng = random.Random(f"{flag} {seed}")
    pool = DIRECTIVES[flag].split()

    def translation(directives):
        new = list(directives)
        place = rng.randrange(len(new))
        match rng.randrange(9):
            case 0:
                rng.shuffle(new)
            case 1:
                del new[place]
            case 2:
                new.insert(place, rng.choice(pool))
            case 3:
                new[place] = rng.choice(pool)
            case 4:
                new = reordered(flag, new, rng)
        text = sentence(new, rng)
        while rng.random() < 0.3:
            cut = rng.randrange(len(text) + 1)
            text = text[:cut] + rng.choice(["", rng.choice(_NOISE)]) + text[cut + rng.randrange(2) :]
        return text or "x"

    made = []
    for _ in range(count):
        directives = some_directives(flag, rng)
        source = sentence(directives, rng)
        if rng.random() < 0.3:
            made.append(Entry("Go one.", (translation(directives), source, source), source))
        else:
            made.append(Entry(source, (translation(directives),)))
    return made


def reordered(flag, directives, rng):
    """Shuffled, with each directive that takes the next argument given its number."""
    numbered, turn = [], 0
    for directive in directives:
        if directive == "{}":
            directive, turn = f"{{{turn}}}", turn + 1
        elif re.fullmatch(r"%[-+.0-9]*[a-z]*[a-lo-z@]", directive) and flag not in ("python", "lua"):
            turn += 1
            is_go = flag == "go"
            directive = f"{directive[:-1]}[{turn}]{directive[-1]}" if is_go else f"%{turn}${directive[1:]}"
        numbered.append(directive)
    return rng.sample(numbered, len(numbered))


def catalog(flag: str, made: list[Entry]) -> tuple[str, list[int]]:
    """The file's text, and for each of its lines the index of its entry."""
    header = f"Content-Type: text/plain; charset=UTF-8\nLanguage: ru\nPlural-Forms: {PLURAL_RULE}\n"
    lines, owners = ['msgid ""', f"msgstr {json.dumps(header)}"], [-1, -1]
    for index, entry in enumerate(made):
        lines += ["", f"#, {flag}-format", f'msgctxt "{index}"', f"msgid {json.dumps(entry.source)}"]
        if entry.plural:
            lines.append(f"msgid_plural {json.dumps(entry.plural)}")
            lines += [f"msgstr[{form}] {json.dumps(text)}" for form, text in enumerate(entry.targets)]
        else:
            lines.append(f"msgstr {json.dumps(entry.targets[0])}")
        owners += [index] * (len(lines) - len(owners))
    return "\n".join(lines) + "\n", owners


def rejected(program: str, flag: str, made: list[Entry]) -> dict[int, str]:
    """The index of each entry that `msgfmt --check` rejects, with its reason."""
    text, owners = catalog(flag, made)
    command = [program, "--check", "--output-file=-", "-"]
    said = subprocess.run(command, input=text.encode(), capture_output=True, env={"LC_ALL": "C"}).stderr
    found = re.findall(r"<stdin>:(\d+): (?!warning)(.*)", said.decode(errors="replace"))
    return {owners[int(line) - 1]: reason for line, reason in found}
