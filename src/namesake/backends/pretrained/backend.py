"""The guarantee on a pretrained model: it sees as much as it can keep, and its scores place what it loses."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self, cast

from namesake.backends.counts import with_counts_apart
from namesake.backends.folder import DICTIONARY, ENTITY_TABLE, GLOSSARY, reading
from namesake.backends.hints import Hinter, without_hints
from namesake.backends.pretrained.cache import converted
from namesake.backends.pretrained.choosing import OTHER_LANGUAGE, choose
from namesake.backends.pretrained.description import Description, read_description
from namesake.backends.pretrained.framing import frame_of
from namesake.backends.pretrained.hub import Checkpoint, find_checkpoint
from namesake.backends.pretrained.model_info import MODEL_INFO, ModelInfo
from namesake.backends.pretrained.network import WEIGHTS, Hypothesis, Network, Search
from namesake.backends.pretrained.placing import place_masks
from namesake.backends.pretrained.repairs import plainly, syntax_tokens, tokens_to_ban, wordless_tokens
from namesake.backends.pretrained.showing import Shown
from namesake.backends.separators import with_wanted_separators
from namesake.check.checker import Checker
from namesake.errors import NamesakeError
from namesake.find.entity_table import read_entity_table
from namesake.find.finder import Finder, read_entries
from namesake.find.glossary import Entry
from namesake.find.patterns import Patterns
from namesake.progress import track
from namesake.protect.interface import Attempt, Backend, Masking, Output, Sentence
from namesake.text.files import read_json
from namesake.text.spans import GLOSSARY_LABEL, NUMBER_LABELS, Marked

# In tokens. Models are trained on few longer sentences, and drop parts of them.
LONGEST_SENTENCE = 160
PLACING_TRIES, PLAIN_TRIES = 3, 3


@dataclass(frozen=True, kw_only=True)
class _Try(Attempt):
    spelling: str
    checker: Checker
    # visible: numbers and terms stay as they are.
    # terms: a missed term is shown in the target language, to copy or inflect. A missed number is masked.
    # untagged: pairs of tags are left out too, and then placed by the model's scores.
    # masked: every span is a mask.
    # placed: lost masks are placed by the model's scores, so none can stay lost.
    way: Literal["visible", "terms", "untagged", "masked", "placed"]


@dataclass
class _State:
    """What is kept of a sentence from one attempt to the next."""

    beams: dict[str, list[Hypothesis]] = field(default_factory=dict)  # By the text that the model read.
    banned: set[str] = field(default_factory=set)
    missed: set[int] = field(default_factory=set)  # Masks that were shown as text, and not kept.
    was_placed: bool = False


class PretrainedBackend(Backend):
    network: Network
    _hinter: Hinter | None

    def __init__(self, checkpoint: Checkpoint, description: Description, folder: Path | None = None) -> None:
        """`folder` may hold a glossary, a dictionary and an entity table. The weights are read later."""
        self.checkpoint, self.description = checkpoint, description
        self.languages, self.decoding = description.languages, description.decoding
        terms, names, table = (folder and folder / name for name in (GLOSSARY, DICTIONARY, ENTITY_TABLE))
        with reading(folder or Path()):
            self._terms = read_entries(terms if terms and terms.is_file() else None)
            self._names = read_entries(names if names and names.is_file() else None)
            self._table = read_entity_table(table) if description.hint and table and table.is_file() else {}
        self._loaded: dict[str, Network] = {}  # By precision. All copies share it.

    @classmethod
    def from_folder(cls, folder: Path) -> Self:
        description = read_description(folder)
        name = description.model or "."
        return cls(find_checkpoint(folder / name if (folder / name).is_dir() else name), description, folder)

    def configured(self, decoding: Mapping[str, Any], hints: Sequence[Entry] = ()) -> Self:
        backend = super().configured(decoding, () if self.description.hint else hints)
        if (precision := backend.decoding.precision) not in self._loaded:
            self._loaded[precision] = self._load(WEIGHTS[precision])
        backend.network = self._loaded[precision]
        backend.parameters = backend.network.parameters
        given = {entry.source: entry.target for entry in hints}
        harms = backend.network.tokeniser.harms
        tables = [
            {name: text for name, text in one.items() if not harms(text)} for one in (self._table, given)
        ]
        backend._hinter = Hinter.of_tables(*tables) if any(tables) else None
        return backend

    def finder(self, patterns: Mapping[str, str], terms: Sequence[Entry]) -> Finder:
        return Finder.of({**self.description.patterns, **patterns}, [*self._terms, *terms], self._names)

    def attempts(self, patterns: Patterns) -> Sequence[Attempt]:
        room, (first, *others) = self.network.room, self.description.spellings
        checker = Checker(*self.languages.both(), patterns, localise_numbers=self.decoding.localise_numbers)
        if not self.decoding.guarantee:
            masked = {*self.description.always_masked, *patterns.custom, GLOSSARY_LABEL}
            whole_lines = Masking(lambda _, span: span.label in masked, max_length=room // 2)
            return [_Try(whole_lines, spelling=first, checker=checker, way="masked")]
        longest, unreadable = min(LONGEST_SENTENCE, room // 3), self.network.tokeniser.unreadable
        by_sentence = Masking(lambda *_: True, 0, longest, unreadable=unreadable)
        attempt = partial(_Try, by_sentence, spelling=first, checker=checker)
        return [
            attempt(way="visible"),
            attempt(way="terms"),
            attempt(way="untagged"),
            attempt(way="masked"),
            *(attempt(way="masked", spelling=spelling) for spelling in others[:1]),
            *[attempt(way="placed")] * PLACING_TRIES,
            *[attempt(way="placed", plain=True)] * PLAIN_TRIES,
        ]

    def token_starts(self, text: Marked) -> Sequence[int]:
        return self.network.tokeniser.token_starts(text)

    def translate(self, sentences: Sequence[Sentence], attempt: Attempt) -> list[Output]:
        attempt = cast(_Try, attempt)
        for sentence in sentences:
            sentence.state = sentence.state or _State()
        shown = [self._show(sentence, attempt) for sentence in sentences]
        if not self.decoding.guarantee:
            beams = self._search([one.text for one in shown])
            return [self._read(one, beam[0]) for one, beam in zip(shown, beams, strict=True)]
        self._fill_beams(shown)
        finish = {"untagged": self._tagged, "placed": self._placed}.get(attempt.way, self._chosen)
        return [finish(one, attempt.checker) for one in track(shown, "check and place", "sentences")]

    def _load(self, weights: str) -> Network:
        folder = converted(self.checkpoint, weights)
        try:
            info = ModelInfo.model_validate(read_json(folder / MODEL_INFO))
            return Network(folder, weights, info, frame_of(info, self.languages, self.description.prefix))
        except NamesakeError as error:
            raise NamesakeError(f"{self.checkpoint.id or self.checkpoint.folder} {error}") from None
        except (OSError, ValueError, RuntimeError) as error:
            reason = str(error).partition("\n")[0]
            raise NamesakeError(
                f"Cannot read the converted model ({reason}). Delete {folder}, and it is converted again."
            ) from None

    def _show(self, sentence: Sentence, attempt: _Try) -> Shown:
        tokeniser, written_out = self.network.tokeniser, self._written_out(sentence, attempt)
        shown = Shown.of(sentence, attempt.spelling, written_out)
        given = [entry for entry in sentence.hints if not tokeniser.harms(entry.target)]
        hinter = self._hinter or (Hinter({}) if given else None)
        if hinter and self.description.hint:
            shown = replace(shown, text=hinter.written_in(shown.text, self.description.hint, given=given))
        if (written_out or hinter) and len(tokeniser.encode(shown.text)) > self.network.room // 2:
            shown, written_out = Shown.of(sentence, attempt.spelling, {}), {}
        sentence.shown = set(written_out)
        return replace(shown, text=tokeniser.simplified(shown.text)) if self.decoding.guarantee else shown

    def _written_out(self, sentence: Sentence, attempt: _Try) -> dict[int, str]:
        """The text that the model sees in place of some masks."""
        if attempt.way not in ("visible", "terms", "untagged"):
            return {}
        state = sentence.state
        blamed = [one.span.shifted(sentence.start) for one in sentence.problems if one.kind != "invented"]
        state.missed |= {
            index for index in sentence.shown if any(map(sentence.masks[index].span.overlaps, blamed))
        }
        never = {*self.description.always_masked, *attempt.checker.patterns.custom}
        texts = {}
        for index, mask in enumerate(sentence.masks):
            label, text = mask.span.label, mask.span.text(sentence.line)
            if mask.role and attempt.way == "untagged":
                texts[index] = ""
            elif label == GLOSSARY_LABEL:
                texts[index] = mask.text if index in state.missed else text
            elif label in NUMBER_LABELS and index not in state.missed and _is_plain(text, attempt.checker):
                texts[index] = text
        return {
            index: text
            for index, text in texts.items()
            if sentence.masks[index].span.label not in never and not self.network.tokeniser.harms(text)
        }

    def _fill_beams(self, shown: Sequence[Shown]) -> None:
        """An attempt may show a sentence as an earlier one did, and then it costs nothing."""
        new = [one for one in shown if one.text not in one.sentence.state.beams]
        texts = list(dict.fromkeys(one.text for one in new))
        beams = dict(zip(texts, self._search(texts), strict=True))
        looping = [text for text in texts if not any(hypothesis.ended for hypothesis in beams[text])]
        beams.update(zip(looping, self._search(looping, no_loops=True), strict=True))
        for one in new:
            one.sentence.state.beams[one.text] = beams[one.text]

    def _search(
        self, texts: Sequence[str], banned: Set[str] = frozenset(), no_loops: bool = False
    ) -> list[list[Hypothesis]]:
        by_ban = defaultdict(list)
        for text in texts:
            syntax = syntax_tokens(text, self.network.tokeniser) if self.decoding.guarantee else frozenset()
            by_ban[syntax].append(text)
        beams: dict[str, list[Hypothesis]] = {}
        for syntax, alike in by_ban.items():
            search = Search(self.decoding, syntax | banned, no_loops)
            beams.update(zip(alike, self.network.search(alike, search), strict=True))
        return [beams[text] for text in texts]

    def _read(self, shown: Shown, hypothesis: Hypothesis) -> Output:
        answer = self.network.tokeniser.decode(hypothesis.tokens)
        if self.description.hint:
            answer = without_hints(answer, self.description.hint, shown.source.text)
        if not (shown.masks or self.decoding.guarantee or self.description.always_masked):
            return Output(Marked(answer), [], len(hypothesis.tokens) + 1)
        answer = with_wanted_separators(answer, shown.sentence, self.languages)
        output = shown.read(answer)._replace(tokens=len(hypothesis.tokens) + 1)
        return with_counts_apart(output, shown.sentence) if self.decoding.guarantee else output

    def _chosen(self, shown: Shown, checker: Checker) -> Output:
        sentence = shown.sentence
        beam = ((self._read(shown, one), one.ended) for one in sentence.state.beams[shown.text])
        output, sentence.faults = choose(sentence, beam, checker, self.languages)
        return output

    def _tagged(self, shown: Shown, checker: Checker) -> Output:
        sentence, output = shown.sentence, self._chosen(shown, checker)
        if tags := {index for index in sentence.shown if sentence.masks[index].role}:
            sentence.shown -= tags
            output = place_masks(sentence, output, partial(self._scores, shown.with_quotes(tags)))
            output, sentence.faults = choose(sentence, [(output, True)], checker, self.languages)
        return output

    def _placed(self, shown: Shown, checker: Checker) -> Output:
        """Each further try at a sentence bans more of the tokens that broke it."""
        sentence, state = shown.sentence, shown.sentence.state
        tokeniser = self.network.tokeniser
        output = self._without(tokens_to_ban(shown, tokeniser) if state.was_placed else set(), shown, checker)
        if not any(map(str.isalpha, output.text.text)):
            output = self._without(wordless_tokens(shown, tokeniser), shown, checker)
        state.was_placed = True
        sentence.faults = [fault for fault in sentence.faults if fault.kind == OTHER_LANGUAGE]
        return place_masks(sentence, output, partial(self._scores, shown))

    def _without(self, tokens: set[str], shown: Shown, checker: Checker) -> Output:
        state = shown.sentence.state
        if not tokens <= state.banned:
            state.banned |= tokens
            (state.beams[shown.text],) = self._search([shown.text], state.banned, no_loops=True)
        output = shown.without_remains(self._chosen(shown, checker))
        return plainly(output) if shown.sentence.plain else output

    def _scores(self, shown: Shown, outputs: Sequence[Output]) -> list[float]:
        simplified = self.network.tokeniser.simplified
        return self.network.scores(simplified(shown.text), list(map(shown.spelt, outputs)))


def _is_plain(number: str, checker: Checker) -> bool:
    """A number's mask may hold a placeholder or an identifier too, as `1-%d` does."""
    return all(span.label in NUMBER_LABELS for span in checker.patterns.find(number))
