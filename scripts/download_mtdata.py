from namesake.config.corpus import Languages
from namesake.corpus.download import download_folder
from namesake.corpus.sources import find_entry, write_entry
from namesake.pipeline.job import job

with job(snakemake.log[0]):
    languages = Languages(**snakemake.params.settings["languages"])
    entry = find_entry(snakemake.wildcards.corpus)
    write_entry(entry, languages, download_folder(snakemake.config), snakemake.output[0])
