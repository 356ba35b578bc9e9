"""The treatment of a job that has the inputs and parameters of `mask`."""

from typing import Any

from namesake.config.corpus import Languages
from namesake.config.parts import Treatment
from namesake.pipeline.finders import load_finder
from namesake.prepare.treatments import Sources, Treater
from namesake.text.blocks import Division


def treater_of(snakemake: Any, division: Division) -> Treater:
    files, settings, treatment = snakemake.input, snakemake.params.settings, snakemake.params.treatment
    return Treater(
        Sources(**{name: file for name, file in files.items() if name in Sources._fields}),
        Treatment(**treatment),
        load_finder(files, settings | treatment),
        Languages(**settings["languages"]),
        settings["seed"],
        division,
    )
