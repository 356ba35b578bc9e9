from namesake.alignment.aligner import train_aligner
from namesake.pipeline.job import job
from namesake.prepare.pairs import marked_side
from namesake.text.files import read_parallel, read_records
from namesake.text.words import tokens

with job(snakemake.log[0]):
    if treated := snakemake.input.get("treated"):
        pairs = (
            (tokens(*marked_side(record, "source")), tokens(*marked_side(record, "target")))
            for record in read_records(treated)
        )
    else:
        pairs = ((tokens(source), tokens(target)) for source, target in read_parallel(*snakemake.input.texts))
    train_aligner(pairs, snakemake.output[0])
