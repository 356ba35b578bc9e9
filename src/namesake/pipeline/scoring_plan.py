"""The files that scoring and decoding read besides a set's two sides: annotations, and scorers' results."""

from typing import Any

from namesake.config.scorer import Scorer
from namesake.pipeline.plan import REFERENCE, Plan
from namesake.runtime.named_files import files_at, names_in_command
from namesake.text.languages import same_language


class ScoringPlan:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._experiment = plan, plan.experiment
        self.scorers = plan.experiment.scoring.metrics
        self._given = {name: plan.experiment.test_sets[name] for name in plan.given_sets}
        grouped = [key for key, sources in plan.sources.items() if any(source.group for source in sources)]
        self._grouped_corpora = [name for name in plan.shared_corpora if ("corpora", name) in grouped]
        self.annotated = [
            name
            for name, test_set in self._given.items()
            if test_set.references or test_set.annotations or ("test_sets", name) in grouped
        ]
        self.annotated += plan.drawn_sets if self._grouped_corpora else []

    def annotations(self, testset: str) -> str:
        return f"{self._plan.work}/annotations/{testset}.jsonl"

    def for_systems(self, testset: str) -> str:
        return f"{self._plan.work}/terms-and-hints/{testset}.jsonl"

    def annotation_inputs(self, testset: str) -> dict[str, list[str]]:
        plan = self._plan
        if testset in self._given:
            return {"own": plan.fetched("test_sets", testset), "sides": self.side_files(testset)}
        recipes = plan.cleaning_recipes()
        corpora = [file for name in self._grouped_corpora for file in recipes[name]["files"]]
        return {"drawn": plan.data(testset), "corpora": corpora}

    def side_files(self, *testsets: str) -> list[str]:
        return [self._plan.downloaded(file) for name in testsets for file in self._given[name].side_files()]

    def annotation_recipe(self, testset: str) -> dict[str, Any] | None:
        if testset not in self._given:
            return None
        own = self._given[testset].model_dump(include={"references", "annotations"})
        return {"test_set": own, "extraction": self._plan.extraction("test_sets", testset)}

    def decoding_inputs(self, run: str, testset: str) -> dict[str, str]:
        """The terms and hints of the set's lines, for a system that can use them."""
        fields = self._given[testset].annotations if testset in self._given else None
        system: Any = (self._plan.systems | self._plan.outside)[run]
        takes_terms = system.masks is not None or system.decoding.guarantee
        has_terms = fields and fields.terms and fields.show_terms and takes_terms
        has_hints = fields and fields.hints and getattr(system, "hints", False)
        return {"given": self.for_systems(testset)} if has_terms or has_hints else {}

    def line_scores(self, metric: str, run: str, testset: str) -> str:
        return f"{self._plan.work}/line-scores/{metric}/{run}/{testset}.json"

    def scorer(self, metric: str) -> Scorer:
        """A local checkpoint's path starts at `data_folder`."""
        scorer = self.scorers[metric]
        if scorer.comet and (path := self._experiment.locate(scorer.comet)).is_file():
            return scorer.model_copy(update={"comet": str(path)})
        return scorer

    def scorer_files(self, metric: str) -> list[str]:
        """A change to one of these, such as the scorer's script, makes it run again."""
        scorer = self.scorer(metric)
        names = (
            names_in_command(scorer.command)[1:] + scorer.command[:1] if scorer.command else [scorer.comet]
        )
        return sorted({str(file) for name in names for file in files_at(str(name))})

    def score_inputs(self, run: str, testset: str) -> dict[str, Any]:
        plan = self._plan
        files: dict[str, Any] = (
            {"annotations": self.annotations(testset)} if testset in self.annotated else {}
        )
        if run == REFERENCE or testset in plan.synthetic_sets:
            return files
        # Xie et al. choose the entity-rich lines by their English side.
        is_tagged = testset in plan.named_sets() and len(plan.tagged) == len(plan.languages)
        if is_tagged and same_language(plan.source, "en"):
            files["source_entities"] = plan.names(plan.source, testset)
        if self.scorers:
            files["line_scores"] = [self.line_scores(metric, run, testset) for metric in self.scorers]
        return files
