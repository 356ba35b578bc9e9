"""t5-small on news: ours with the guarantee, against transformers' `generate` and bare CTranslate2."""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import ctranslate2
import sacrebleu
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from namesake import Translator
from namesake.backends.pretrained.cache import converted
from namesake.backends.pretrained.hub import find_checkpoint
from namesake.backends.pretrained.network import BATCH_WORK, WEIGHTS
from namesake.text.files import chunked, read_lines
from speed.rows import REPEATS, Row

MODEL, PREFIX, BEAM = "google-t5/t5-small", "translate English to German: ", 4
EVERY_NTH_LINE, GENERATE_BATCH, FIRST_LINE_AIM = 30, 16, 3.0
# So that a machine which speeds up or slows down favours neither of the two that are close.
TURNS = ("ours", "ct2", "generate", "ct2", "ours")


def news_files():
    if folder := os.environ.get("NAMESAKE_TEST_DATA"):
        return [f"{folder}/newstest/en-de/newstest2017.{language}" for language in ("en", "de")]
    return [sacrebleu.get_source_file("wmt17", "en-de"), sacrebleu.get_reference_files("wmt17", "en-de")[0]]


def contestants(threads):
    """Each goes from raw lines to raw lines, and is loaded before it is timed."""
    os.environ |= {"OMP_NUM_THREADS": str(threads), "CUDA_VISIBLE_DEVICES": ""}
    torch.set_num_threads(threads)
    checkpoint, weights = find_checkpoint(MODEL), WEIGHTS["auto"]
    bare = ctranslate2.Translator(str(converted(checkpoint, weights)), intra_threads=threads)
    folder = checkpoint.with_weights()
    network, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)

    def ct2(lines):
        sources = [tokenizer.convert_ids_to_tokens(tokenizer.encode(PREFIX + line)) for line in lines]
        results = bare.translate_batch(
            sources, beam_size=BEAM, max_batch_size=BATCH_WORK["cpu"] // BEAM, batch_type="tokens"
        )
        return [tokenizer.decode(tokenizer.convert_tokens_to_ids(one.hypotheses[0]), True) for one in results]

    def generate(lines):
        translations = {}
        for batch in chunked(sorted(lines, key=len), GENERATE_BATCH):
            inputs = tokenizer([PREFIX + line for line in batch], padding=True, return_tensors="pt")
            ids = network.generate(**inputs, num_beams=BEAM, early_stopping=True, max_new_tokens=256)
            translations |= zip(batch, tokenizer.batch_decode(ids, skip_special_tokens=True), strict=True)
        return [translations[line] for line in lines]

    return {
        "ours": Translator.load(MODEL, languages="en-de", beam=BEAM).translate,
        "ct2": ct2,
        "generate": generate,
    }


def first_line():
    """From the start of the command, whose model is converted already. Gives seconds, and CPU seconds."""
    command = [str(Path(sys.executable).with_name("namesake")), "translate", MODEL, "--languages", "en-de"]
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print("Cannot open %s. Please try again in 5 minutes.", file=process.stdin, flush=True)
        if not process.stdout.readline():
            sys.exit("namesake translate failed.")
        seconds = time.perf_counter() - start
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def pretrained(threads):
    sources, references = (list(read_lines(file))[::EVERY_NTH_LINE] for file in news_files())
    translators = contestants(threads)
    clock = time.process_time if threads == 1 else time.perf_counter
    seconds, chrf = {name: [] for name in translators}, {}
    for name in TURNS:
        start = clock()
        translations = translators[name](sources)
        seconds[name].append(clock() - start)
        chrf[name] = sacrebleu.corpus_chrf(translations, [references]).score
        print(f"{name}: {seconds[name][-1]:.1f} s, chrF {chrf[name]:.1f}", flush=True)
    rates = {name: len(sources) / median(times) for name, times in seconds.items()}
    starts = [first_line() for _ in range(REPEATS)]
    rows = [
        Row(f"pretrained_{peer}", rates["ours"], rates[peer], "sentences/s") for peer in ("generate", "ct2")
    ]
    rows += [Row("pretrained_first_line", median(one[0] for one in starts), FIRST_LINE_AIM, "seconds", False)]
    return rows, {"seconds": seconds, "chrf": chrf, "first_line_seconds_and_cpu_seconds": starts}
