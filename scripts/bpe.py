from functools import partial

from namesake.pipeline.job import job
from namesake.pipeline.shards import work_or_join
from namesake.prepare.encoding import encode_corpus

with job(snakemake.log[0]):
    files, languages = snakemake.input, snakemake.params.settings["languages"]
    work_or_join(snakemake, partial(encode_corpus, files.treated, files.subwords, languages))
