from namesake.find.taggers.cache import Shard
from namesake.pipeline.decoding import decode_file
from namesake.pipeline.gpus import holding_gpus
from namesake.pipeline.job import job

with job(snakemake.log[0]), holding_gpus(snakemake.resources.gpu, snakemake.config):
    shard = Shard(snakemake.input.source, int(snakemake.wildcards.shard), int(snakemake.wildcards.shards))
    decode_file(snakemake.input.model, shard, snakemake.output[0], snakemake.threads)
