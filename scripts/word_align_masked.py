from namesake.alignment.aligner import train_aligner
from namesake.pipeline.job import job
from namesake.pipeline.treating import treater_of
from namesake.text.blocks import Division
from namesake.text.words import tokens

with job(snakemake.log[0]):
    records = treater_of(snakemake, Division(snakemake.threads)).records()
    train_aligner(((tokens(*one["source"]), tokens(*one["target"])) for one in records), snakemake.output[0])
