"""An experiment on human judgment as files: which submissions are there, and where their scores go."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from namesake.config.experiment import JudgmentExperiment, target_of
from namesake.config.loading import check_choice, validate
from namesake.config.tagger import DEFAULT_MODELS, Tagger
from namesake.corpus.submissions import find_submissions, read_human_scores, reference_name
from namesake.errors import NamesakeError
from namesake.pipeline.plan import REFERENCE

FEWEST_SYSTEMS = 4


class JudgmentPlan:
    """`notices` says, by pair, what was left out. It is published, so it holds no folder of this machine."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        self.experiment = experiment = validate(JudgmentExperiment, config)
        for language, tagger in experiment.taggers.items():
            check_choice(f"taggers.{language}.type", tagger.type, DEFAULT_MODELS)
        self.root = f"results/{experiment.experiment}"
        self.work, self.logs = f"{self.root}/work", f"{self.root}/logs"
        self.human_scores = self._locate(experiment.judgment.human_scores)
        if not self.human_scores.is_file():
            raise NamesakeError(
                f"There is no file {self.human_scores}. Put the human scores there, or set `data_folder`."
            )
        self.human = read_human_scores(self.human_scores)
        self.texts: dict[tuple[str, str], str] = {}
        self.notices = {pair: self._add_pair(pair) for pair in experiment.judgment.pairs}
        self.submissions = [(pair, system) for pair, system in self.texts if system != REFERENCE]
        if not self.submissions:
            reasons = "; ".join(f"{pair} is {notice}" for pair, notice in self.notices.items())
            raise NamesakeError(
                f"No pair has its files ({reasons}). Set `data_folder` or `judgment.folders`."
            )

    def _locate(self, path: str) -> Path:
        return Path(self.experiment.data_folder).expanduser() / Path(path).expanduser()

    def _add_pair(self, pair: str) -> str:
        judgment = self.experiment.judgment
        reference = reference_name(judgment.test_set, pair)
        folders = [folder for folder in map(self._locate, judgment.folders) if (folder / reference).is_file()]
        if not folders:
            return f"left out: there is no {reference}"
        outputs, judged = find_submissions(folders[0], judgment.test_set, pair), self.human.get(pair, {})
        systems = [system for system in judged if system in outputs and system != REFERENCE]
        if len(systems) < FEWEST_SYSTEMS:
            return f"left out: fewer than {FEWEST_SYSTEMS} systems have both an output and a human score"
        self.texts[pair, REFERENCE] = str(folders[0] / reference)
        self.texts |= {(pair, system): str(outputs[system]) for system in systems}
        missing = [system for system in judged if system not in systems]
        return f"incomplete: there is no output of {', '.join(missing)}" if missing else ""

    def description(self) -> dict[str, Any]:
        return self.experiment.model_dump(exclude={"download_folder", "data_folder"})

    def tagger(self, pair: str) -> Tagger:
        return self.experiment.taggers[target_of(pair)]

    def names(self, pair: str, system: str) -> str:
        return f"{self.work}/names/{pair}/{system}.jsonl"

    def score(self, pair: str, system: str) -> str:
        return f"{self.work}/scores/{pair}/{system}.json"

    def score_inputs(self, pair: str, system: str) -> dict[str, str]:
        return {
            "reference": self.texts[pair, REFERENCE],
            "hypothesis": self.texts[pair, system],
            "reference_entities": self.names(pair, REFERENCE),
            "hypothesis_entities": self.names(pair, system),
        }
