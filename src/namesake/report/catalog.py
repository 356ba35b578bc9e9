"""The names and captions of the tables and figures. The Snakefile imports this, so it stays light."""

from typing import NamedTuple

TABLE_FORMATS = ("tsv", "md", "tex")
FEW_CASES = 50


class Entry(NamedTuple):
    title: str
    caption: str
    quotes_corpus: bool = False


TABLES = {
    "main": Entry("Main results", "Each system's scores on each real test set."),
    "comparisons": Entry(
        "Comparisons",
        "Each system less its rival, with the 95% interval and the two-sided p-value of a paired bootstrap "
        "test, before and after Holm's correction for all tests of that metric on that set.",
    ),
    "scores": Entry(
        "All scores",
        "Every score, with its bootstrap 95% interval and the number of cases behind it.",
    ),
    "signatures": Entry("Signatures", "How each metric was computed."),
    "cleaning": Entry(
        "Cleaning", "Sentence pairs read from each corpus, dropped by each filter and kept in each set."
    ),
    "overlap": Entry(
        "Overlap with training", "The lines of each set whose source or reference a system was trained on."
    ),
    "recall": Entry(
        "Recall by label",
        "Recall of the spans that source and reference share, and how many of all source spans were kept.",
    ),
    "mask_events": Entry(
        "Mask events", "Masks that were lost, surplus or misassigned, and lines that fell back to the source."
    ),
    "data_sizes": Entry("Data sizes", "Sentences and words of each set, before tokenising."),
    "label_counts": Entry(
        "Counts by label",
        "Spans on both sides of the training data, and in the source of other sets.",
    ),
    "bleu": Entry("BLEU", "BLEU of each system on each real test set."),
    "baseline_recall": Entry(
        "Recall without masks",
        f"Recall of the systems that mask nothing, with the count in brackets and a star if it is under "
        f"{FEW_CASES}.",
    ),
    "number_errors": Entry(
        "Number errors",
        "What became of the numbers that source and reference share, by digit count.",
    ),
    "synthetic_examples": Entry(
        "Synthetic examples",
        "Source lines of the synthetic test sets, with the value put into each.",
        quotes_corpus=True,
    ),
    "mangled_urls": Entry(
        "Mangled URLs",
        "URLs that came out changed, with what was removed and added marked.",
        quotes_corpus=True,
    ),
    "mask_recall": Entry(
        "Mask recall",
        "Recall of masks in lines with 1, 2 or more, and 3 or more of a label.",
    ),
    "mask_order": Entry(
        "Mask order",
        "Whether output and reference keep the source order of same-label masks.",
    ),
    "significance": Entry(
        "Seeds and significance",
        "Mean and spread over seeds, and the difference from baseline with its p-value and 95% interval.",
    ),
    "entity_counts": Entry("Entities in the data", "Sentences and tagged entities of each set."),
    "systems": Entry(
        "Quality and cost", "BLEU, entity F1, latency, and parameters with those of any source tagger."
    ),
    "entity_examples": Entry(
        "Entity examples",
        "A seeded sample of lines with entities, marked as right or wrong by the reference.",
        quotes_corpus=True,
    ),
    "ablation": Entry(
        "Ablation",
        "Parts of the entity loss switched off, each against the fullest system.",
    ),
    "grid_bleu": Entry("BLEU grid", "BLEU in each sweep over two settings."),
    "grid_entity_f1": Entry("Entity F1 grid", "Entity F1 in each sweep over two settings."),
    "sweeps": Entry("Sweeps", "BLEU and entity F1 at every point of every sweep."),
    "grid_bleu_valid": Entry("BLEU grid, validation", "Validation BLEU in each sweep over two settings."),
    "grid_entity_f1_valid": Entry(
        "Entity F1 grid, validation", "Validation entity F1 in each sweep over two settings."
    ),
    "sweeps_valid": Entry(
        "Sweeps, validation", "Validation scores at every point of every sweep. They choose its best point."
    ),
    "encoder_ner": Entry(
        "The encoder as a tagger",
        "The source tag head against the tagger: accuracy on all subwords (TACC) and on those of entities "
        "(ETACC), and F1 of whole entities.",
    ),
    "entity_types": Entry("Entity F1 by type", "Entity types from best to worst."),
    "decoding_loss": Entry("Decoding loss", "The same weights decoded without and with the tag loss."),
    "second_tagger": Entry(
        "A second tagger",
        "Entity F1 by another tagger, and its difference from baseline.",
    ),
    "seen_names": Entry(
        "Seen and unseen names",
        "Entities whose text occurs in the target side of the training data and those whose text does not, "
        "and the difference in F1 from baseline.",
    ),
    "name_recall": Entry(
        "Names to copy and to translate",
        "Recall of the reference's names that stand verbatim in the source and of those that do not, seen in "
        "training or unseen, and the difference from baseline.",
    ),
    "name_parts": Entry(
        "What each part gives",
        "The pointer, swaps, hints and entity loss switched off, each against the fullest system. "
        "Verbatim is the recall of names that stand in both source and reference.",
    ),
    "entity_rich": Entry(
        "Entity-rich lines",
        "Scores on the lines with at least so many entities, by their English side if it is tagged.",
    ),
}

# Each is written as `<name>.svg`.
FIGURES = {
    "scores": Entry("Scores", "Each system's scores on the main test set, with bootstrap 95% intervals."),
    "learning_curves": Entry(
        "Learning curves",
        "Training and validation loss; a dot marks the checkpoint that was kept. Systems with other "
        "masks or losses solve other tasks, so compare the shapes and not the heights.",
    ),
    "recall_by_label": Entry(
        "Recall by label",
        f"Recall of each label, darker where more is lost. The count is in brackets, with a star if it is "
        f"under {FEW_CASES}.",
    ),
    "entity_rich": Entry(
        "Entity-rich lines",
        f"Scores on the lines with at least so many entities. A hollow dot rests on under {FEW_CASES} lines.",
    ),
}

JUDGMENT_TABLES = {
    "correlation": Entry(
        "Correlation with people",
        "Correlation between the systems' entity F1 and their human scores, with the 95% interval of "
        "Pearson's.",
    ),
    "submissions": Entry(
        "Submissions",
        "Each system's entity F1, with its bootstrap 95% interval, and its human score.",
    ),
}

ASSESSMENT_TABLES = {
    "assessment": Entry(
        "Direct assessment",
        "Each system's mean score from 0 to 100, and its mean of the scores standardised for each assessor, "
        "with a bootstrap 95% interval.",
    ),
    "assessment_pairs": Entry(
        "Pairs of systems",
        "The difference in standardised score, with the two-sided p-value of Wilcoxon's signed-rank test, "
        "before and after Holm's correction.",
    ),
    "assessors": Entry(
        "Assessors", "Whether each assessor scored spoilt translations lower than those they were made from."
    ),
}

JUDGMENT_FIGURES = {
    "judgment": Entry(
        "Entity F1 and human scores", "A dot is one system, and the line is the least-squares fit."
    ),
}
