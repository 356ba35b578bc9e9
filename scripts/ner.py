from itertools import chain

from namesake.annotate.taggers.cache import tag_shard
from namesake.annotate.taggers.fingerprint import revision
from namesake.config.tagger import Tagger
from namesake.pipeline.gpus import holding_gpus
from namesake.pipeline.job import job
from namesake.text.files import Shard, read_lines, write_lines

with job(snakemake.log[0]) as record, holding_gpus(snakemake.resources.gpu, snakemake.config):
    if shards := snakemake.input.get("shards"):
        write_lines(snakemake.output[0], chain.from_iterable(map(read_lines, shards)))
    else:
        place = snakemake.wildcards
        shard = Shard(snakemake.input.text, int(place.get("shard", 0)), int(place.get("shards", 1)))
        tagger = Tagger(**snakemake.params.tagger["settings"])
        tag_shard(tagger, shard, snakemake.output[0], snakemake.threads)
        record.models[tagger.signature] = revision(tagger)
