"""The registry of metrics. One that is named here is scored, tabulated, tested and reported."""

from collections.abc import Collection, Iterable

from namesake.evaluation.metrics.base import Metric
from namesake.evaluation.metrics.entity_f1 import EntityF1
from namesake.evaluation.metrics.gold import EntityAccuracy, TermSuccess
from namesake.evaluation.metrics.intact import Intact
from namesake.evaluation.metrics.overlap import Bleu, Chrf

METRICS: dict[str, type[Metric]] = {
    "bleu": Bleu,
    "chrf": Chrf,
    "entity_f1": EntityF1,
    "intact": Intact,
    "m_eta": EntityAccuracy,
    "term_success": TermSuccess,
}


def usable_metrics(given: Collection[str]) -> list[str]:
    """The names of the metrics whose `needs` are all given."""
    return [name for name, metric in METRICS.items() if all(need in given for need in metric.needs)]


def metric_titles(scored: Iterable[str] = ()) -> dict[str, str]:
    """The title of each metric by its name, in the order in which a page shows them.

    Those of `scored` that a config defines come last, with their names as titles.
    """
    known = {
        name: METRICS[name].title for name in sorted(METRICS, key=lambda name: -METRICS[name].prominence)
    }
    return known | {name: name for name in scored if name not in known}
