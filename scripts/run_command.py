from functools import partial

from namesake.backends.command import run_command
from namesake.backends.spelling import Wrapper
from namesake.config.corpus import Languages
from namesake.config.system import Masks
from namesake.pipeline.finders import load_finder
from namesake.pipeline.job import job
from namesake.text.files import read_lines, write_lines

with job(snakemake.log[0]):
    system, settings = snakemake.params.system, snakemake.params.settings
    translate, lines = partial(run_command, system["command"]), list(read_lines(snakemake.input.source))
    if system["masks"]:
        wrapper = Wrapper(
            load_finder(snakemake.input, settings),
            Languages(**settings["languages"]),
            Masks(**system["masks"]),
            system["decoding"]["localise_numbers"],
        )
        translate = partial(wrapper.translate, translate=translate, name=snakemake.output[0])
    write_lines(snakemake.output[0], translate(lines))
