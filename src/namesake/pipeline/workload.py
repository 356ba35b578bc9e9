"""What each job of an experiment is expected to use, worked out before its input exists."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from namesake.backends.pretrained.model_info import MODEL_INFO
from namesake.config.parts import Network
from namesake.formats.archives import MEGABYTE, is_archive, uncompressed_name
from namesake.pipeline import rates
from namesake.pipeline.plan import Plan
from namesake.pipeline.shards import shard_of
from namesake.text.blocks import BLOCK_LINES
from namesake.text.files import read_json

EUROPARL_MB = rates.EUROPARL_PAIRS * rates.BYTES_PER_PAIR / MEGABYTE
# For what has not been fetched, and has no `expected_pairs`.
ASSUMED_PAIRS, ASSUMED_TEST_LINES = 100_000, 3000
PRETRAINED_PARAMETERS = 75_000_000
COMPRESSION = 3
MOST_EPOCHS, BYTES_PER_TOKEN_PAIR = 100, 9
# Weights, gradients, optimiser state, the best weights, and a checkpoint on its way to disk.
COPIES_IN_MEMORY, COPIES_ON_DISK = 12, 8
# On a CPU with bf16, the kernels that are kept bring even a small network with a pointer to 4.4 GB.
TRAINING_PROCESS_MB = 5000
# Fewer blocks than this are not worth waiting for a second free core.
BLOCKS_PER_PROCESS, MOST_PROCESSES = 10, 8
DATA_SET_WILDCARDS = ("own", "split", "dataset", "testset")
# Rules that are another one under a new name.
SAME_AS = {
    "tokenise": "bpe",
    "word_align_masked": "word_align",
    "dictionary_selection": "dictionary",
    **dict.fromkeys(("ner_shard", "ner_selection", "ner_selection_shard"), "ner"),
}


class Usage(NamedTuple):
    """Beyond that of an idle job."""

    seconds: float = 0  # From start to end.
    memory_mb: float = 0
    disk_mb: float = 0


def size_mb(paths: Iterable[str | Path]) -> float:
    """Of those that exist."""
    return sum(path.stat().st_size for path in map(Path, paths) if path.is_file()) / MEGABYTE


class Workload:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    def usage(self, rule: str, wildcards: Mapping[str, str], threads: int, gpus: int) -> Usage:
        stage = SAME_AS.get(rule, rule.removesuffix("_own"))
        if stage == "train":
            return self._training(wildcards["network"], threads, gpus)
        if stage == "decode":
            return self._decoding(wildcards, gpus)
        if stage == "line_scores":
            return Usage(
                self._lines(stage, wildcards) / rates.SCORED_A_SECOND / (rates.GPU_GAIN if gpus else 1)
            )
        if stage.startswith("ner"):
            return self._tagging(rule, wildcards, threads, gpus)
        if stage not in rates.EUROPARL:
            return Usage()
        return self._preparing(stage, wildcards, threads)

    def _preparing(self, stage: str, wildcards: Mapping[str, str], threads: int) -> Usage:
        share = self._text_mb(stage, wildcards) / EUROPARL_MB
        key = wildcards.get("treatment")
        is_guarded = key and "aligner" in self.plan.mask_inputs(key, "train")
        cost = rates.AS_GUARDED.get(stage, rates.EUROPARL[stage]) if is_guarded else rates.EUROPARL[stage]
        sample = rates.ON_A_SAMPLE.get(stage, rates.Cost(0, 0, 0))
        filled = min(1, share / rates.SAMPLE_SHARE)
        seconds = 0 if self._joins(wildcards) else share * cost.seconds / threads + filled * sample.seconds
        memory = share * cost.memory_mb + filled * (sample.memory_mb + (threads - 1) * rates.PROCESS_MB)
        return Usage(seconds, memory, share * cost.disk_mb + filled * sample.disk_mb)

    def processes(self, wildcards: Mapping[str, str], cores: int) -> int:
        """For a job that works line by line."""
        blocks = 0 if self._joins(wildcards) else self._lines("", wildcards) / BLOCK_LINES
        return max(1, min(int(blocks / BLOCKS_PER_PROCESS), cores, MOST_PROCESSES))

    def _joins(self, wildcards: Mapping[str, str]) -> bool:
        is_whole = wildcards.get("part") == "" and wildcards.get("split") != "valid"
        return is_whole and self.plan.experiment.shards > 1

    def training_mb(self, corpora: list[str] | None = None) -> float:
        """Of these corpora, or the shared ones. Until `clean` has run, as if no pair were dropped."""
        total = 0.0
        for name in corpora or self.plan.shared_corpora:
            corpus = self.plan.experiment.corpora[name]
            room = max(0, _mb_of(corpus.fill_to) - total) if corpus.fill_to else float("inf")
            total += min(room, self._corpus_mb(name))
        return size_mb(self.plan.data(self.plan.training_set(corpora))) or total

    def unsized_corpora(self) -> list[str]:
        return [name for name in self.plan.experiment.corpora if not self._known_mb(name)]

    def _corpus_mb(self, name: str) -> float:
        return self._known_mb(name) or _mb_of(ASSUMED_PAIRS)

    def _known_mb(self, name: str) -> float:
        plan = self.plan
        if extracted := size_mb(plan.pair(f"{plan.work}/extracted/{name}")):
            return COMPRESSION * extracted
        if expected := plan.experiment.corpora[name].expected_pairs:
            return _mb_of(expected)
        files = (file for source in plan.sources["corpora", name] for file in source.files().values())
        paths = {plan.experiment.locate(file.path) for file in files if file.path}
        return sum(size_mb([path]) * (COMPRESSION if _is_packed(path.name) else 1) for path in paths)

    def _text_mb(self, stage: str, wildcards: Mapping[str, str]) -> float:
        """Of both languages."""
        plan = self.plan
        name = next((wildcards[key] for key in DATA_SET_WILDCARDS if key in wildcards), "train")
        treatment = plan.treatments.get(wildcards.get("treatment", ""))
        corpora = treatment.corpora if treatment else plan.own_training.get(name)
        if "corpus" in wildcards:
            whole = self._corpus_mb(wildcards["corpus"])
        elif stage == "clean":
            whole = sum(map(self._corpus_mb, corpora or plan.shared_corpora))
        elif name == "train" or name in plan.own_training:
            whole = self.training_mb(corpora)
        else:
            whole = self._held_out_mb(name)
        return whole / int(wildcards.get("shards") or shard_of(wildcards.get("part", ""))[1])

    def _held_out_mb(self, name: str) -> float:
        experiment, lines = self.plan.experiment, ASSUMED_TEST_LINES
        if name in self.plan.drawn_sets:
            lines = getattr(experiment.held_out, name)
        elif name in self.plan.synthetic_sets and experiment.synthetic:
            lines = experiment.synthetic.contexts * experiment.synthetic.values
        return size_mb(self.plan.data(name)) or _mb_of(lines)

    def _lines(self, stage: str, wildcards: Mapping[str, str]) -> float:
        """As many lines of Europarl's length."""
        return self._text_mb(stage, wildcards) / _mb_of(1)

    def _tagging(self, rule: str, wildcards: Mapping[str, str], threads: int, gpus: int) -> Usage:
        plan = self.plan
        language = wildcards.get("tagged") or (plan.tagged[-1] if "corpus" in wildcards else plan.target)
        tagger = plan.experiment.taggers[language]
        if rule == "ner_second_tagger":
            tagger = plan.experiment.scoring.second_tagger or tagger
        if tagger.shards > 1 and (rule == "ner_selection" or wildcards.get("dataset") == "train"):
            return Usage()  # It only joins the shards.
        rate = rates.TAGGED_A_SECOND.get(tagger.type, min(rates.TAGGED_A_SECOND.values()))
        return Usage(self._lines("ner", wildcards) / rate / (rates.GPU_GAIN if gpus else threads))

    def _decoding(self, wildcards: Mapping[str, str], gpus: int) -> Usage:
        network = self.plan.network_of.get(wildcards["system"])
        parameters = self._parameters(network) if network else PRETRAINED_PARAMETERS
        rate = rates.DECODED_A_SECOND / parameters * (rates.GPU_GAIN if gpus else 1)
        return Usage(self._lines("decode", wildcards) / rate)

    def _training(self, key: str, threads: int, gpus: int) -> Usage:
        network = self.plan.networks[key]
        text_mb = self.training_mb(network.treatment.corpora)
        training, parameters = network.training, self._parameters(network)
        tokens: float = training.updates * training.batch_tokens
        if training.patience:
            tokens = min(tokens, MOST_EPOCHS * text_mb * MEGABYTE / BYTES_PER_TOKEN_PAIR)
        operations = 6 * parameters * tokens * (2 if training.r_drop else 1)
        rate = gpus * rates.OPERATIONS_A_SECOND["gpu"] or threads * rates.OPERATIONS_A_SECOND["core"]
        seconds = operations / rate + rates.SECONDS_PER_UPDATE * tokens / training.batch_tokens
        weights_mb = 4 * parameters / MEGABYTE
        pairs_mb = rates.AS_GUARDED["align_tags"].disk_mb * text_mb / EUROPARL_MB
        each_mb = TRAINING_PROCESS_MB + (COPIES_IN_MEMORY + 2 * training.average) * weights_mb + 2 * pairs_mb
        processes = gpus or min(self.plan.training_of(key).gpus, threads)
        return Usage(seconds, processes * each_mb, (COPIES_ON_DISK + 2 * training.average) * weights_mb)

    def _parameters(self, network: Network) -> int:
        if network.treatment.start:
            info = Path(self.plan.subwords(network.treatment)) / MODEL_INFO
            return read_json(info)["parameters"] if info.is_file() else PRETRAINED_PARAMETERS
        model, subwords = network.model, self.plan.experiment.subwords
        layers = len(model.joint_windows or ()) or model.encoder_layers + model.decoder_layers
        attentions = layers if model.joint_windows else layers + model.decoder_layers
        vocabulary = subwords.size * (1 if subwords.joint else 2)
        return model.width * (4 * model.width * attentions + 2 * model.feed_forward * layers + vocabulary)


def _mb_of(pairs: int) -> float:
    return pairs * rates.BYTES_PER_PAIR / MEGABYTE


def _is_packed(name: str) -> bool:
    return is_archive(name) or uncompressed_name(name) != name
