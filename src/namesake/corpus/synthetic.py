"""Synthetic test sets: training pairs with other values put in (Post et al., section 4.3)."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from random import Random
from typing import Literal

from namesake.corpus.contexts import Context, ContextLine, Find, find_context
from namesake.corpus.generated import GENERATORS
from namesake.corpus.sampling import DistinctSample, Reservoir
from namesake.progress import log, track
from namesake.text.blocks import ALONE, Division, Rows
from namesake.text.files import json_line, open_output
from namesake.text.spans import Span

MOST_TRAINING_VALUES = 100_000
ATTEMPTS_PER_LINE = 50


def synthesize(
    source_path: str | Path,
    target_path: str | Path,
    label: str,
    find: Find,
    out_source: str | Path,
    out_target: str | Path,
    out_values: str | Path,
    *,
    contexts: int = 5000,
    values: int = 20,
    origin: Literal["training", "generated"] = "training",
    seed: int,
    localise: Callable[[str], str] = lambda text: text,
    is_sound: Callable[[str, str], bool] = lambda source, target: True,
    division: Division = ALONE,
) -> None:
    """Write up to `contexts` times `values` pairs, and each one's value with its place in the source.

    A label with no generator, such as PERSON, always takes its values from the training data.
    Pairs that fail `is_sound` are no contexts.
    """
    random = Random(f"{seed} {label}")

    def sound_contexts(rows: Rows) -> list[Context]:
        found = filter(None, (find_context(source, target, label, find) for source, target in rows))
        # The checker is slow, so it sees only the pairs that have the label.
        return [context for context in found if is_sound(context.source.line, context.target.line)]

    blocks = division.map_rows(sound_contexts, [source_path, target_path], f"Finding contexts for {label}")
    drawn, seen_values = _sample(chain.from_iterable(blocks), contexts, random)
    generate = GENERATORS.get(label) if origin == "generated" else None

    def variants(context: Context) -> Iterator[tuple[ContextLine, ContextLine, Span]]:
        for _ in range(values):
            for _ in range(ATTEMPTS_PER_LINE):
                shared = random.choice(context.shared_spans)
                value = generate(random) if generate else random.choice(seen_values)
                if pair := context.with_value(
                    shared, value, localise(value) if label == "NUMBER" else value, find
                ):
                    yield *pair, pair[0].spans[shared.source]
                    break
            else:
                return

    written = 0
    with (
        open_output(out_source) as sources,
        open_output(out_target) as targets,
        open_output(out_values) as records,
    ):
        for number, context in enumerate(track(drawn, f"Synthesizing {label}", "contexts")):
            for source, target, span in variants(context):
                sources.write(source.line + "\n")
                targets.write(target.line + "\n")
                record = {"context": number, "label": label, "value": span.text(source.line)}
                records.write(json_line(record | {"start": span.start, "end": span.end}))
                written += 1
    outcome = (
        f"{written:,} of {contexts * values:,} pairs" if drawn else "no training pair has one on both sides"
    )
    log.info(f"Synthetic {label}: {outcome}.")


def _sample(found: Iterable[Context], count: int, random: Random) -> tuple[list[Context], list[str]]:
    """`count` draws from the paper's D_m, and its V_m. Draws repeat only if there are too few contexts."""
    contexts: Reservoir[Context] = Reservoir(count, random)
    values = DistinctSample(MOST_TRAINING_VALUES, random)
    for context in found:
        contexts.offer(context)
        for shared in context.shared_spans:
            values.offer(context.source.text(shared.source))
    pool = contexts.items
    random.shuffle(pool)
    return [pool[draw % len(pool)] for draw in range(count if pool else 0)], values.texts()
