"""Target tokens a second, and the time to a given quality."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import mean

from namesake.backends.fairseq import worker_command
from namesake.backends.fairseq.options import flags, network_options, training_options
from namesake.backends.fairseq.training import log_record
from speed.models import SMALL, data_files, make, plan_of
from speed.rows import Row, in_turn, memory_row, middle
from speed.watched import ours, watch

# With each, the updates that warm up. Four times as many are timed.
WORK = {
    "train_small": ({"model": SMALL | {"dropout": 0.3}, "training": {"optimiser": "adam"}}, 3),
    "train_demo": ({}, 15),
}
TIMED_PARTS = 4
FAIRSEQ_SECONDS = 600
FAIRSEQ_RATES = (0.005, 0.0025, 0.00125)
LADDER = (400, 500, 600, 700, 800, 1000, 1200, 1500, 2000, 3000)
SEEDS = (1, 2, 3)


def fairseq_updates(system, warm, threads):
    settings = plan_of(**system, backend="fairseq").systems["timed"]
    options = network_options("transformer", settings.model) | training_options(settings.training, 1, 0)
    options |= {"max-update": warm * (1 + TIMED_PARTS), "log-interval": warm}
    options |= {"disable-validation": True, "no-save": True, "save-dir": "results/bench/unused"}
    watched = watch(
        worker_command("command.py", "train", data_files()["binarised"], *flags(options)), threads
    )
    logged = [(time, found[1]) for time, line in watched.lines if (found := log_record(line))]
    seconds, tokens = logged[-1][0] - logged[0][0], sum(warm * float(one["wpb"]) for _, one in logged[1:])
    return {
        "rate": tokens / seconds,
        "updates_a_second": warm * TIMED_PARTS / seconds,
        "megabytes": watched.megabytes,
    }


def throughput(threads):
    make(*data_files().values())
    rows, notes, peak = [], {}, ours("matrix_rate", threads)["gflops"]
    for measure, (system, warm) in WORK.items():
        notes[measure] = runs = in_turn(
            ours=partial(ours, "updates", threads, system=system, warm=warm, timed=warm * TIMED_PARTS),
            fairseq=partial(fairseq_updates, system, warm, threads),
        )
        rows += [
            Row(measure, middle(runs["ours"], "rate"), middle(runs["fairseq"], "rate"), "target tokens/s"),
            memory_row(measure, runs["ours"], runs["fairseq"]),
            Row(f"{measure}_matmul_share", middle(runs["ours"], "gflops"), peak, "GFLOPS"),
        ]
    return rows, notes


def time_to_bleu(threads):
    """Two trainings run at a time, of whichever toolkit."""
    make(*data_files().values())

    def trained(updates, seed=1, backend="namesake", **training):
        training |= {"updates": updates, "validate_every": updates}
        system = {"backend": backend, "training": training, "seeds": [seed]}
        result = ours("whole_training", threads, system=system, scored=True) | system
        print(result, flush=True)
        return result

    with ThreadPoolExecutor(2) as pool:
        paces = pool.map(lambda _: fairseq_updates(*WORK["train_demo"], threads), range(2))
        updates = round(FAIRSEQ_SECONDS * mean(pace["updates_a_second"] for pace in paces))
        peers = [
            pool.submit(trained, updates, backend="fairseq", learning_rate=rate) for rate in FAIRSEQ_RATES
        ]
        ladder = {}

        def best_peer():
            return max((peer.result() for peer in peers if peer.done()), key=lambda run: run["bleu"])

        for rung in LADDER:
            ladder[rung] = runs = [pool.submit(trained, rung).result()]
            if runs[0]["bleu"] >= best_peer()["bleu"]:
                runs += pool.map(partial(trained, rung), SEEDS[1:])
                peers[-1].result()
                if mean(run["bleu"] for run in runs) >= best_peer()["bleu"]:
                    break
        else:
            raise SystemExit(f"Our BLEU is below fairseq's even after {LADDER[-1]} updates.")
    # The rate changes no operation, so fairseq's three runs time the same work.
    theirs = [peer.result() for peer in peers]
    row = Row("time_to_bleu", middle(runs, "seconds"), middle(theirs, "seconds"), "seconds", False)
    return [row], {"fairseq": theirs, "ours": ladder}
