"""From people's scores to standardised means, with a check of each assessor and paired tests."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean, pstdev

from scipy.stats import wilcoxon

from namesake.errors import NamesakeError
from namesake.evaluation.assessment import Key
from namesake.evaluation.bootstrap import holm, mean_of_lines
from namesake.progress import log
from namesake.report.cells import Grid, Row, columns, counted

LEVEL = 0.05
# With fewer, even the best assessor cannot reach that level.
CONTROLS_TO_TEST = 5
# By line, each system's score.
Lines = Mapping[int, Mapping[str, float]]


def assessment_tables(key: Key, scores: Mapping[str, float]) -> dict[str, Grid]:
    """A line counts if all its translations have a score, from an assessor who did not fail the controls."""
    raw: dict[int, Mapping[str, float]] = {}
    standardised: dict[int, Mapping[str, float]] = {}
    assessors: list[Row] = []
    for assessor in dict.fromkeys(item.assessor for item in key.values()):
        own = {name: item for name, item in key.items() if item.assessor == assessor}
        lines = _whole_lines(own, scores)
        given = [scores[name] for name, item in own.items() if item.systems and item.line in lines]
        drops = [
            scores[item.spoils] - scores[name]
            for name, item in own.items()
            if item.spoils and item.spoils in scores and name in scores
        ]
        p = _signed_rank(drops, "greater") if len(drops) >= CONTROLS_TO_TEST else None
        fault = _fault(given, p)
        assessors.append(
            [assessor, len(lines), len(drops), "" if p is None else f"{p:.3f}", fault or "counted"]
        )
        if fault:
            log.warning(f"The sheet of {assessor} is left out: {fault}.")
            continue
        if gaps := len({item.line for item in own.values()}) - len(lines):
            log.warning(
                f"The sheet of {assessor} has {counted(gaps, 'line')} with a score missing, left out."
            )
        mean, spread = fmean(given), pstdev(given)
        raw |= lines
        standardised |= {
            line: {system: (score - mean) / spread for system, score in each.items()}
            for line, each in lines.items()
        }
    if not raw:
        raise NamesakeError("No sheet can be counted. Have them scored again.")
    systems = sorted(next(iter(raw.values())), key=lambda system: -fmean(_of(system, standardised)))
    return {
        "assessment": _means(systems, raw, standardised),
        "assessment_pairs": _pairs(systems, standardised),
        "assessors": Grid(["assessor", "lines", "controls", "p", "note"], assessors),
    }


def _whole_lines(items: Key, scores: Mapping[str, float]) -> Lines:
    unfinished = {item.line for name, item in items.items() if item.systems and name not in scores}
    lines: defaultdict[int, dict[str, float]] = defaultdict(dict)
    for name, item in items.items():
        if item.systems and item.line not in unfinished:
            lines[item.line] |= dict.fromkeys(item.systems, scores[name])
    return dict(lines)


def _fault(given: Sequence[float], p: float | None) -> str | None:
    if not given:
        return "no line is scored"
    if len(set(given)) == 1:
        return "all scores are equal"
    if p is None:
        return "too few controls are scored"
    return None if p < LEVEL else "the spoilt translations did not score lower"


def _signed_rank(differences: Sequence[float], alternative: str) -> float:
    return float(wilcoxon(differences, alternative=alternative).pvalue) if any(differences) else 1.0


def _of(system: str, lines: Lines) -> list[float]:
    return [scores[system] for scores in lines.values()]


@columns("system", "mean", "mean_z", "low", "high", "n")
def _means(systems: Sequence[str], raw: Lines, standardised: Lines) -> Iterator[Row]:
    for system in systems:
        z = mean_of_lines(_of(system, standardised), list(standardised), "", seed=1)
        yield [
            system,
            f"{fmean(_of(system, raw)):.1f}",
            *(f"{one:z.3f}" for one in (z.value, z.low, z.high)),
            z.n,
        ]


@columns("system", "rival", "difference", "p", "p_holm")
def _pairs(systems: Sequence[str], standardised: Lines) -> Iterator[Row]:
    pairs = list(combinations(systems, 2))
    # Rounded, so that equal differences tie in rank.
    gaps = [
        [round(line[first] - line[second], 9) for line in standardised.values()] for first, second in pairs
    ]
    p_values = [_signed_rank(each, "two-sided") for each in gaps]
    for pair, each, *p in zip(pairs, gaps, p_values, holm(p_values), strict=True):
        yield [*pair, f"{fmean(each):z.3f}", *(f"{max(one, 0.001):.3f}" for one in p)]
