"""The guarantee: search under rules, check the final text, and search again more strictly where it fails."""

from collections.abc import Sequence

from namesake.backends.native import Engine, Job
from namesake.check.checker import Checker, Problem
from namesake.network.search import Hypothesis
from namesake.protect.demasking import Demasker
from namesake.protect.interface import Draft, Segment
from namesake.protect.mask_order import MaskRules

# Even alone, one of these can break a format string, so the model may write only those in the source's text.
SYNTAX = "%{}<>$\\"
RETRIES = 6
# From this retry on, the model has letters only, and every span stands between spaces.
FIRST_PLAIN_RETRY = 3


class Guarantee:
    def __init__(self, engine: Engine, checker: Checker) -> None:
        self._engine, self._checker, self._demasker = engine, checker, Demasker()

    def translate(self, drafts: Sequence[Draft]) -> None:
        """Fill in the drafts' outputs. One that no search gets intact is marked as fallen back."""
        lines = [(draft, [_job(draft, segment) for segment in draft.segments]) for draft in drafts]
        jobs = [job for _, line_jobs in lines for job in line_jobs if not _copy_if_wordless(job.segment)]
        self._engine.run(jobs)
        self._engine.run([job for job in jobs if job.result and not job.result.complete], banks=True)
        blank = [job for job in jobs if not job.segment.output.text.strip()]
        for job in blank:
            job.letters_only = True
        self._engine.run(blank)
        for retry in range(RETRIES + 1):
            lines = [(draft, line_jobs) for draft, line_jobs in lines if not self._is_intact(draft)]
            if retry < RETRIES:
                again = [job for line in lines for job in self._tighten(*line, retry >= FIRST_PLAIN_RETRY)]
                self._engine.run(again, banks=True)
        for draft, _ in lines:
            draft.fell_back = True

    def _is_intact(self, draft: Draft) -> bool:
        return self._checker.check(draft.line, self._demasker.finish(draft).text, draft.terms).intact

    def _tighten(self, draft: Draft, jobs: list[Job], plain: bool) -> list[Job]:
        """Mend what spacing can mend, and return the jobs that need another search."""
        faults = [(job, self._problems(draft, job.segment)) for job in jobs]
        if any(problems for _, problems in faults) and not all(j.letters_only for j, p in faults if p):
            faults = [(job, problems) for job, problems in faults if problems]
        again = []
        for job, problems in faults:
            segment = job.segment
            texts = [span.text(draft.line) for span in draft.masks[segment.masks]]
            lost = [problem.text for problem in problems if problem.kind != "invented"]
            # A span is lost when it runs into its neighbours, as a URL does into a following `/`.
            harmed = {index for index, text in enumerate(texts) if any(part in text for part in lost)}
            suspects = set(range(len(texts))) if plain or not problems else harmed
            newly_apart = suspects - set(segment.set_apart)
            segment.set_apart += sorted(newly_apart)
            if job.result and (plain or not newly_apart):
                job.letters_only |= plain
                job.banned_ids |= self._culprits(job.result.ids, problems) | self._neighbours(
                    job.result, harmed
                )
                again.append(job)
        return again

    def _problems(self, draft: Draft, segment: Segment) -> list[Problem]:
        inside = [
            (s.shifted(-segment.start), term)
            for s, term in draft.terms
            if segment.start <= s.start < segment.end
        ]
        output, _ = self._demasker.restore(draft, segment)
        return self._checker.check(draft.line[segment.start : segment.end], output, inside).errors

    def _neighbours(self, result: Hypothesis, masks: set[int]) -> set[int]:
        """The subwords beside these source masks. One can change a number's value, as `million` does."""
        vocabulary = self._engine.vocabulary
        ids = [token for token in result.ids if vocabulary.spellings[token] != b" "]
        places = (at for at, token in enumerate(ids) if token in vocabulary.mask_ids)
        bound = zip(places, result.trail.bindings, strict=True)
        beside = {token for at, mask in bound if mask in masks for token in ids[max(at - 1, 0) : at + 2]}
        return {token for token in beside if token not in vocabulary.mask_ids}

    def _culprits(self, ids: Sequence[int], problems: Sequence[Problem]) -> set[int]:
        """The subwords of invented spans: their signs and digits if they have any, or else their letters."""
        spelt = {token: self._engine.vocabulary.spellings[token].strip() for token in ids}
        culprits: set[int] = set()
        for problem in problems:
            if problem.kind == "invented":
                text = problem.text.encode()
                parts = {token for token, part in spelt.items() if part and (part in text or text in part)}
                signs = {token for token in parts if not spelt[token].decode(errors="replace").isalpha()}
                culprits |= signs or parts
        return culprits


def _job(draft: Draft, segment: Segment) -> Job:
    rules = MaskRules(draft.line, draft.masks[segment.masks])
    return Job(segment, rules, "".join(sign for sign in SYNTAX if sign not in segment.source.text))


def _copy_if_wordless(segment: Segment) -> bool:
    """A segment of nothing but spans and signs has nothing to translate."""
    if any(map(str.isalpha, segment.source.text)):
        return False
    segment.output, segment.bindings = segment.source, list(range(len(segment.source.marks)))
    return True
