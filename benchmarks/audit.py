"""Measure `namesake audit` on the WMT19 submissions under NAMESAKE_TEST_DATA. See docs/audit.md."""

import argparse
import json
import os
import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from namesake.audit.inputs import bilingual_file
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


def scores(_):
    """Every submission's intact score, the references' own, and BLEU against the published figure."""
    for pair in PAIRS:
        source, reference, _ = files_of(pair)
        options = ["--reference", reference, "--tokenize", "intl", "--lowercase"]
        found = audit(source, wmt("system-outputs", pair), pair, *options)[0]
        header, *rows = map(str.split, read_lines(wmt("metric-scores", f"{pair}.csv")))
        published = {row[1]: 100 * float(row[header.index("sacreBLEU-BLEU")]) for row in rows}
        for system in found["systems"]:
            own, lines = system["scores"], len({problem["line"] for problem in system["problems"]})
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
            for problem in system["problems"]:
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


def change_url(line, generator):
    if urls := list(URL.finditer(line)):
        place = generator.randrange(*generator.choice(urls).span())
        return other_character(line, place, "abcdefghijklmnopqrstuvwxyz", generator)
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


def problems_by_line(pairs):
    with TemporaryDirectory() as scratch:
        source, output = Path(scratch, "source"), Path(scratch, "output")
        write_lines(source, (pair[0] for pair in pairs))
        write_lines(output, (pair[1] for pair in pairs))
        [system] = audit(source, output, "en-de")[0]["systems"]
    return Counter(problem["line"] - 1 for problem in system["problems"])


def clean(pairs):
    flagged = problems_by_line(pairs)
    return [pair for index, pair in enumerate(pairs) if index not in flagged]


def corruptions(arguments):
    """Corrupt clean lines of the en-de reference and of the given English-German catalogs."""
    news = clean(list(read_parallel(*files_of("en-de")[:2])))
    segments = (s for path in arguments.catalogs for s in bilingual_file(path, ("en", "de")).rows)
    texts = {(s.source.replace("\n", " "), s.outputs[0].replace("\n", " ")) for s in segments if s.outputs}
    messages = clean(sorted(texts))
    # Catalogs mostly name their specifiers. Without the names, they have an order to keep.
    unnamed = clean([tuple(re.sub(r"%\(\w+\)", "%", text) for text in pair) for pair in messages])
    kinds = {
        "a digit changed": (change_digit, news),
        "a character of a URL changed": (change_url, messages + news),
        "a placeholder dropped": (repeat_placeholder(0), messages),
        "a placeholder doubled": (repeat_placeholder(2), messages),
        "two specifiers swapped": (swap_specifiers, unnamed),
    }
    generator = random.Random(SEED)
    for name, (corrupt, pairs) in kinds.items():
        # A German `2` for an English `two` stands for no number of the source.
        fitting = [pair for pair in pairs if all(corrupt(text, generator) for text in pair)]
        if not fitting:
            sys.exit(f"No line can have {name}. Give more catalogs.")
        drawn = generator.choices(fitting, k=CORRUPTIONS_OF_A_KIND)
        broken = [(source, corrupt(output, generator)) for source, output in drawn]
        flagged = problems_by_line(broken)
        single = sum(count == 1 for count in flagged.values())
        print(f"{name}: {len(flagged)} of {len(broken)} found, {single} as one problem; {len(fitting)} lines")
        for index, (_, output) in enumerate(broken):
            if index not in flagged:
                print("  missed:", *drawn[index], output, sep="\n    ")


parser = argparse.ArgumentParser(description=__doc__)
commands = parser.add_subparsers(required=True)
for measure in (scores, sample, speed, corruptions):
    command = commands.add_parser(measure.__name__, help=measure.__doc__)
    command.set_defaults(measure=measure)
    if measure is corruptions:
        command.add_argument("catalogs", nargs="+", type=Path)
arguments = parser.parse_args()
arguments.measure(arguments)
