from namesake.pipeline.decoding import decode_shard
from namesake.pipeline.gpus import holding_gpus
from namesake.pipeline.job import job
from namesake.text.files import Shard

with job(snakemake.log[0]), holding_gpus(snakemake.resources.gpu, snakemake.config):
    shard = Shard(snakemake.input.source, int(snakemake.wildcards.shard), int(snakemake.wildcards.shards))
    decode_shard(
        snakemake.input.model, shard, snakemake.output[0], snakemake.threads, snakemake.input.get("given")
    )
