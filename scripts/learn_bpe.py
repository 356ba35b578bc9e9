from pathlib import Path

from namesake.config.experiment import Subwords
from namesake.network.subwords.encoder import learn_subwords
from namesake.pipeline.job import job
from namesake.protect.masks import reserved_masks
from namesake.protect.names import name_kinds

with job(snakemake.log[0]):
    languages = snakemake.params.settings["languages"]
    subwords = Subwords(**snakemake.params.settings["subwords"])
    learn_subwords(
        list(zip(languages.values(), map(Path, snakemake.input), strict=True)),
        Path(snakemake.output[0]),
        subwords,
        reserved_masks(subwords.mask_indices, name_kinds(snakemake.params.name_labels)),
    )
