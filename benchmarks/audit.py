"""Measure `namesake audit` on catalogs, and on WMT19 under NAMESAKE_TEST_DATA. See docs/benchmarks.md."""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import time
from collections import Counter, defaultdict
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from namesake.audit.auditor import Settings, audited
from namesake.audit.inputs import bilingual_file
from namesake.check.checker import Checker
from namesake.check.diagnosis import diagnose
from namesake.check.problems import SEVERITIES
from namesake.errors import NamesakeError
from namesake.find.finder import Finder
from namesake.find.patterns import Patterns
from namesake.text.files import read_lines, read_parallel, write_lines

PAIRS = ("en-de", "lt-en", "zh-en")
SEED = 8
CORRUPTIONS_OF_A_KIND = 200
# Patterns compile when a line first needs them, and the second of these needs them all.
FIRST_LINES = {
    "Es kamen 12 Gäste.": "12 guests came.",
    "Siehe https://example.org/a um 16:45, 12 Mal, %s": "See https://example.org/b at 4:45 p.m., twelve, %s",
}
# Corruptions are placed by these, and not by the patterns that are being measured.
DIGIT = re.compile(r"[0-9]")
URL = re.compile(r"https?://[\w./?=&#%-]*\w|\b[\w.-]+\.(?:com|org|eu|de)\b")
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sd]|\{\w+\}")
SPECIFIER = re.compile(r"%[sdif]")
UNIT = re.compile(
    r"(?<=\d)\s?(km|kg|cm|mm|[KMG]i?B|Kilometer|Meter|Meilen|Euro|Dollar|Pfund|Prozent|[€$£%])(?!\w)"
)
OTHER_UNITS = {"km": "m", "kg": "g", "cm": "mm", "mm": "cm", "Kilometer": "Meilen", "Meter": "Kilometer"}
OTHER_UNITS |= {"Meilen": "Kilometer", "Euro": "Dollar", "€": "$", "Dollar": "Euro", "Pfund": "Euro"}
UNSIGNED = re.compile(r"(?<=[^\W\d] )(?=[1-9])")
SIGN = re.compile(r"(?<=\s)[-−](?=\d)")
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*[a-z]")
PATH = re.compile(r"(?<![\w/:.<>-])(?:~|\.\.?)?/[a-z][\w.-]*(?:/[\w.-]*\w)+|(?<![\w/])\.git/[\w./-]*\w")
ERRORS_TO_LABEL = 150


def wmt(*parts):
    return Path(os.environ["NAMESAKE_TEST_DATA"], "wmt19", *parts)


def files_of(pair):
    source, target = pair.split("-")
    return (
        wmt("sources", f"newstest2019-{source}{target}-src.{source}"),
        wmt("references", f"newstest2019-{source}{target}-ref.{target}"),
        sorted(wmt("system-outputs", pair).iterdir()),
    )


def audit(source, hypothesis, pair, *options):
    """The command's JSON, its CPU seconds and its peak memory in MB."""
    command = [Path(sys.executable).with_name("namesake"), "audit", "--json", "--languages", pair, *options]
    command += ["--source", source, "--hypothesis", hypothesis]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as process:
        found = json.loads(process.stdout.read())
        usage = os.wait4(process.pid, 0)[2]
    return found, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def errors_of(system):
    return [problem for problem in system["problems"] if problem["severity"] == "error"]


def scores(_):
    """Every submission's intact score, the references' own, and BLEU against the published figure."""
    for pair in PAIRS:
        source, reference, _ = files_of(pair)
        options = ["--reference", reference, "--tokenize", "intl", "--lowercase"]
        found = audit(source, wmt("system-outputs", pair), pair, *options)[0]
        header, *rows = map(str.split, read_lines(wmt("metric-scores", f"{pair}.csv")))
        published = {row[1]: 100 * float(row[header.index("sacreBLEU-BLEU")]) for row in rows}
        for system in found["systems"]:
            own, lines = system["scores"], len({problem["line"] for problem in errors_of(system)})
            print(
                f"{pair} {system['name']}: intact {own['intact']:.1f}, {lines} lines flagged, "
                f"BLEU {own['bleu']:.3f}, published {published[system['name']]:.2f}"
            )
        gap = max(abs(own["scores"]["bleu"] - published[own["name"]]) for own in found["systems"])
        human = found["reference"]
        print(f"{pair}: BLEU is at most {gap:.4f} from the published figure")
        print(f"{pair} reference: intact {human['scores']['intact']:.1f} on {human['n']['intact']} lines")


def sample(_):
    """100 flagged lines of all submissions, drawn at random, to be read."""
    flagged = []
    for pair in PAIRS:
        source = files_of(pair)[0]
        for system in audit(source, wmt("system-outputs", pair), pair)[0]["systems"]:
            texts, problems = list(read_parallel(source, system["file"])), defaultdict(list)
            for problem in errors_of(system):
                problems[problem.pop("line")].append(" ".join(problem.values()))
            flagged += [(pair, system["name"], n, found, texts[n - 1]) for n, found in problems.items()]
    print(f"{len(flagged):,} lines are flagged.")
    for place, (pair, name, line, found, texts) in enumerate(random.Random(SEED).sample(flagged, 100), 1):
        print(f"{place}. {pair} {name}, line {line}: {'; '.join(found)}", *texts, sep="\n  ")


def speed(_):
    """CPU time and memory of the whole command, with a pair's submissions joined into one file."""
    with TemporaryDirectory() as scratch:
        source, output = Path(scratch, "source"), Path(scratch, "output")
        for line, translation in FIRST_LINES.items():
            write_lines(source, [line])
            write_lines(output, [translation])
            seconds = median(audit(source, output, "de-en")[1] for _ in range(5))
            print(f"{seconds:.2f} s for the one line: {line}")
        for pair, repeats in [*((pair, 1) for pair in PAIRS), ("en-de", 3)]:
            original, _, submissions = files_of(pair)
            write_lines(source, (line for _ in submissions * repeats for line in read_lines(original)))
            write_lines(output, (line for path in submissions * repeats for line in read_lines(path)))
            found, seconds, megabytes = audit(source, output, pair)
            lines = found["lines"]
            print(f"{pair}: {lines:,} lines, {lines / seconds:,.0f} a second, {megabytes:.0f} MB")


def other_character(line, place, choices, generator):
    return line[:place] + generator.choice(choices.replace(line[place], "")) + line[place + 1 :]


def change_digit(line, generator):
    if digits := list(DIGIT.finditer(line)):
        return other_character(line, generator.choice(digits).start(), "0123456789", generator)
    return None


def change_letter_in(pattern):
    def corrupt(line, generator):
        if places := list(pattern.finditer(line)):
            place = generator.randrange(*generator.choice(places).span())
            return other_character(line, place, "abcdefghijklmnopqrstuvwxyz", generator)
        return None

    return corrupt


def change_unit(line, generator):
    if units := list(UNIT.finditer(line)):
        unit = generator.choice(units)
        other = OTHER_UNITS.get(unit[1]) or ("TB" if unit[1].endswith("B") else "€")
        return f"{line[: unit.start()]} {other}{line[unit.end() :]}"
    return None


def change_sign(line, generator):
    if places := [*SIGN.finditer(line), *UNSIGNED.finditer(line)]:
        place = generator.choice(places)
        return line[: place.start()] + ("" if place[0] else "-") + line[place.end() :]
    return None


def repeat_placeholder(times):
    def corrupt(line, generator):
        if places := list(PLACEHOLDER.finditer(line)):
            place = generator.choice(places)
            return line[: place.start()] + " ".join([place[0]] * times) + line[place.end() :]
        return None

    return corrupt


def swap_specifiers(line, generator):
    places = list(SPECIFIER.finditer(line))
    if pairs := [(a, b) for a in places for b in places if a.start() < b.start() and a[0] != b[0]]:
        a, b = generator.choice(pairs)
        return line[: a.start()] + b[0] + line[a.end() : b.start()] + a[0] + line[b.end() :]
    return None


def problems_by_line(pairs, severities):
    checker = Checker("en", "de")
    faults = ((index, diagnose(checker.check(*pair), *pair)) for index, pair in enumerate(pairs))
    return Counter(index for index, found in faults for fault in found if fault.severity in severities)


def clean(pairs):
    flagged = problems_by_line(pairs, SEVERITIES)
    return [pair for index, pair in enumerate(pairs) if index not in flagged]


def catalogs_in(folders, languages, generator=None):
    """Each `LANGUAGE/LC_MESSAGES/*.po` and `.xlf`, and by msgunfmt each `.mo` with no `.po` beside it."""
    found = (path for folder in folders for path in folder.glob("**/LC_MESSAGES/*"))
    paths = sorted(path for path in found if path.suffix in (".po", ".mo", ".xlf"))
    for path in generator.sample(paths, len(paths)) if generator else paths:
        language = path.absolute().parents[1].name
        if language not in languages or (path.suffix == ".mo" and path.with_suffix(".po").exists()):
            continue
        with TemporaryDirectory() as scratch:
            po = path
            if path.suffix == ".mo":
                po = Path(scratch, "catalog.po")
                subprocess.run(["msgunfmt", "--force-po", "-o", po, path], check=True)
            try:
                inputs = bilingual_file(po, ("en", language), skip_fuzzy=True)
                yield path, inputs._replace(rows=list(inputs.rows))
            except NamesakeError as error:
                print(f"Left out {path}: {error}", file=sys.stderr)


def evenly(folders, languages, entries):
    """So many translated entries of each folder, at random, and at most a tenth of them from one catalog."""
    generator = random.Random(SEED)
    for folder in folders:
        left = entries
        for path, inputs in catalogs_in([folder], languages, generator):
            rows = [row for row in inputs.rows if row.outputs]
            rows = generator.sample(rows, min(len(rows), left, entries // 10))
            yield path, inputs._replace(rows=rows)
            if not (left := left - len(rows)):
                break
        print(f"{folder.name}: {entries - left:,} entries", flush=True)


def catalogs(arguments):
    """Errors and warnings for each 1,000 translated entries, and errors drawn at random, to be labelled."""
    entries, counts, errors = Counter(), Counter(), []
    chosen = arguments.catalogs, arguments.languages.split(",")
    for path, inputs in evenly(*chosen, arguments.entries) if arguments.entries else catalogs_in(*chosen):
        if not inputs.rows:
            continue
        with audited(inputs, Settings(Finder(Patterns()))) as found:
            language = inputs.languages[1]
            entries[language] += found.lines
            for note in found.systems[0].noted_lines():
                for problem in note["problems"]:
                    counts[language, problem["severity"], f"{problem['kind']} {problem['label']}"] += 1
                    errors += [(path, note, problem)] if problem["severity"] == "error" else []
    if not entries.total():
        sys.exit("No translated entry was found. Check the folders and --languages.")
    for name, total in [*sorted((+entries).items()), ("all", entries.total())]:
        rates = defaultdict(float)
        for (language, severity, _), count in counts.items():
            rates[severity] += 1000 * count / total if name in (language, "all") else 0
        print(f"{name}: {total:,} entries; in 1,000:", ", ".join(f"{rates[s]:.1f} {s}s" for s in SEVERITIES))
    print(f"{entries.total() / time.process_time():,.0f} entries a second, with reading and start-up")
    sorts = Counter()
    for (_, severity, sort), count in counts.items():
        sorts[f"{severity}: {sort}"] += count
    print(*(f"{count:7,} {sort}" for sort, count in sorts.most_common()), sep="\n")
    drawn = random.Random(SEED).sample(errors, min(arguments.sample, len(errors)))
    for place, (path, note, problem) in enumerate(drawn, 1):
        texts = (repr(note[side]["text"]) for side in ("source", "output"))
        print(f"{place}. {path}: {' '.join(problem.values())}", *texts, sep="\n  ")


def corruptions(arguments):
    """Corrupt clean lines of two en-de news sets and of the German catalogs in the given folders."""
    earlier = Path(os.environ["NAMESAKE_TEST_DATA"], "newstest", "en-de")
    news = list(read_parallel(*files_of("en-de")[:2]))
    news += read_parallel(earlier / "newstest2017.en", earlier / "newstest2017.de")
    rows = (s for _, inputs in catalogs_in(arguments.catalogs, ["de"]) for s in inputs.rows)
    texts = {(s.source.replace("\n", " "), s.outputs[0].replace("\n", " ")) for s in rows if s.outputs}
    messages = sorted(texts)
    # Catalogs mostly name their specifiers. Without the names, they have an order to keep.
    unnamed = [tuple(re.sub(r"%\(\w+\)", "%", text) for text in pair) for pair in messages]
    kinds: dict[str, tuple[Any, list[Any]]] = {
        "a digit changed": (change_digit, news),
        "a character of a URL changed": (change_letter_in(URL), messages + news),
        "a placeholder dropped": (repeat_placeholder(0), messages),
        "a placeholder doubled": (repeat_placeholder(2), messages),
        "two specifiers swapped": (swap_specifiers, unnamed),
        "a unit changed": (change_unit, messages + news),
        "a sign added or dropped": (change_sign, messages + news),
        "a character of an option changed": (change_letter_in(OPTION), messages),
        "a character of a path changed": (change_letter_in(PATH), messages),
    }
    generator = random.Random(SEED)
    for name, (corrupt, pairs) in kinds.items():
        # A German `2` for an English `two` stands for no number of the source.
        fitting = [pair for pair in pairs if all(corrupt(text, generator) for text in pair)]
        fitting = clean(generator.sample(fitting, min(len(fitting), 2 * CORRUPTIONS_OF_A_KIND)))
        if not fitting:
            sys.exit(f"No line can have {name}. Give more catalogs.")
        drawn = list(islice(cycle(fitting), CORRUPTIONS_OF_A_KIND))
        broken = [(source, corrupt(output, generator)) for source, output in drawn]
        flagged = problems_by_line(broken, ["error"])
        single = sum(count == 1 for count in flagged.values())
        print(f"{name}: {len(flagged)} of {len(broken)} are errors, {single} as one; {len(set(drawn))} lines")
        for index, (_, output) in enumerate(broken):
            if index not in flagged:
                print("  missed:", *drawn[index], output, sep="\n    ")


parser = argparse.ArgumentParser(description=__doc__)
commands = parser.add_subparsers(required=True)
for measure in (scores, sample, speed, catalogs, corruptions):
    command = commands.add_parser(measure.__name__, help=measure.__doc__)
    command.set_defaults(measure=measure)
    if measure in (catalogs, corruptions):
        command.add_argument("catalogs", nargs="+", type=Path, metavar="FOLDER")
    if measure is catalogs:
        command.add_argument("--languages", required=True, help="names of language folders, as de,pt_BR")
        command.add_argument("--entries", type=int, help="how many to take from each folder; by default all")
        command.add_argument("--sample", type=int, default=ERRORS_TO_LABEL, help="how many errors to draw")
arguments = parser.parse_args()
arguments.measure(arguments)
