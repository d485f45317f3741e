"""Score one approach on the public logs, and add a row to a CSV file as each fold finishes.

Rows that the file already has are skipped, so a run resumes, and several runs can share the file.
`TACO_DATA` names the folder of the logs. Example:

    python tools/benchmark.py default --split paper --logs helpdesk env_permit --folds 0 1
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self, get_args

import pandas as pd
import torch
from filelock import FileLock
from joblib import Parallel, delayed, parallel_config

from taco.base.errors import InputError
from taco.base.files import atomic_write, check_output
from taco.evaluation.baselines import LightGBM, NGram
from taco.evaluation.evaluate import evaluate
from taco.evaluation.folds import Forecaster
from taco.evaluation.report import MODEL
from taco.evaluation.splits import PAPER_FOLDS, Split
from taco.logs.datasets import PUBLIC_LOGS, load_dataset
from taco.logs.log import EventLog
from taco.logs.synthetic import synthetic_log
from taco.predict.event_predictor import EventPredictor
from taco.predict.options import choose_device

RESULTS = Path(__file__).resolve().parent.parent / "nbs" / "benchmarks" / "results" / "prediction.csv"
KEY = ["approach", "split", "log", "fold"]
COLUMNS = [
    *KEY,
    *("prefixes", "accuracy", "macro_f1", "top_3", "log_loss", "calibration_error", "accuracy_alone"),
    *("accuracy_loops", "accuracy_no_loops", "remaining_mae_days", "remaining_coverage"),
    *("suffix_similarity", "suffixes", "epochs", "fit_seconds", "places", "device"),
]


class Network(EventPredictor):
    """The network of `Predictor`, left to infer which of its training cases are open."""

    def fit(self, log: Any, validation: Any = None, complete: Any = None, *, as_of: Any = None) -> Self:
        return super().fit(log, validation, as_of=as_of)


# Each takes the authors' attributes of a log.
APPROACHES: dict[str, Callable[[list[str]], Forecaster]] = {
    "default": Network,
    "default-all-finished": EventPredictor,
    "default-no-context": partial(Network, context=False),
    "default-graph": partial(Network, graph="recurrent"),
    "paper": EventPredictor.paper,
    "paper-no-graph": partial(EventPredictor.paper, graph="none"),
    "paper-stacked": partial(EventPredictor.paper, graph="stacked"),
    "paper-no-attributes": lambda _: EventPredictor.paper([]),
    "paper-no-time": partial(EventPredictor.paper, time=False),
    "lstm": lambda _: EventPredictor.paper([], graph="none"),
    "ngram": lambda _: NGram(),
    "lightgbm": LightGBM,
}


def run(options: argparse.Namespace, name: str, log: EventLog, fold: int) -> dict[str, Any]:
    """The row of one fold of the log called `name`. Every test case counts as finished, as in the paper."""
    torch.set_num_threads(1)
    attributes = PUBLIC_LOGS[name].attributes if name in PUBLIC_LOGS else ("org:resource",)
    model = APPROACHES[options.approach](list(attributes))
    device = "cpu"
    if isinstance(model, EventPredictor):
        device = choose_device(options.device).type
        model.set_params(
            progress=False, device=options.device, max_epochs=options.max_epochs or model.max_epochs
        )
        # Imports and compiled kernels load here, so that they do not count as fitting time.
        replace(model, attributes=[], max_epochs=1, members=1).fit(synthetic_log(8))
    alone = getattr(model, "context", False)
    report = evaluate(
        model, log, options.split, folds=[fold], complete=True, suffixes=options.suffixes, alone=alone
    )
    scores = report.folds.loc[(MODEL, fold)]
    prefixes = report.prefixes
    looping = prefixes["repeats"] > 0
    return {
        **dict(zip(KEY, (options.approach, options.split, name, fold), strict=True)),
        "accuracy_alone": scores["accuracy"],
        **scores.dropna(),
        "accuracy_loops": prefixes["correct"][looping].mean(),
        "accuracy_no_loops": prefixes["correct"][~looping].mean(),
        "suffixes": prefixes["suffix_similarity"].count() if "suffix_similarity" in prefixes else 0,
        "device": device,
    }


def read_rows(path: Path) -> pd.DataFrame:
    """The rows so far."""
    if not path.exists():
        return pd.DataFrame(columns=COLUMNS)
    rows = pd.read_csv(path)
    if rows.columns.tolist() != COLUMNS:
        raise InputError(f"{path} does not hold benchmark results. Choose another --out.")
    return rows


def add_row(path: Path, row: dict[str, Any]) -> None:
    """Add `row`, unless another run has, and keep the file sorted."""
    with FileLock(f"{path}.lock"):
        rows = pd.DataFrame([*read_rows(path).to_dict("records"), row], columns=COLUMNS)
        with atomic_write(path) as file:
            rows.drop_duplicates(KEY).sort_values(KEY).to_csv(file, index=False, float_format="%.6g")


def missing_jobs(options: argparse.Namespace, rows: pd.DataFrame) -> Iterator[Any]:
    """A joblib job for each chosen fold that is not in `rows`. A log is read when its turn comes."""
    done = set(rows[KEY].itertuples(index=False, name=None))
    folds = options.folds or range(PAPER_FOLDS if options.split == "paper" else 1)
    for name in options.logs:
        if missing := [fold for fold in folds if (options.approach, options.split, name, fold) not in done]:
            log = load_dataset(name).with_lifecycle()
            yield from (delayed(run)(options, name, log, fold) for fold in missing)


@contextmanager
def workers(scheduler: str | None) -> Iterator[None]:
    """Send joblib's jobs to the Dask cluster of `scheduler`, if there is one."""
    if scheduler is None:
        yield
        return
    from distributed import Client

    with Client(scheduler), parallel_config(backend="dask"):  # type: ignore[no-untyped-call]
        yield


def main() -> None:
    """Run the folds that the file lacks."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("approach", choices=APPROACHES)
    parser.add_argument("--split", choices=get_args(Split), default="paper")
    parser.add_argument("--logs", nargs="+", choices=[*PUBLIC_LOGS, "synthetic"], default=list(PUBLIC_LOGS))
    parser.add_argument("--folds", nargs="+", type=int, help="numbers from 0; by default, all")
    parser.add_argument(
        "--suffixes", type=int, default=0, help="how many prefixes of a fold to score suffixes on"
    )
    parser.add_argument("--jobs", type=int, default=1, help="how many folds to run at once")
    parser.add_argument(
        "--scheduler", help="the address of a Dask cluster to run the folds of all the logs on"
    )
    parser.add_argument("--device", default="auto")
    parser.add_argument("--max-epochs", type=int, help="for a quick trial, with --out")
    parser.add_argument("--out", type=Path, default=RESULTS)
    options = parser.parse_args()
    if options.max_epochs and options.out == RESULTS:
        parser.error("--max-epochs changes the approach, so it needs another --out")

    out = check_output(options.out)
    jobs = missing_jobs(options, read_rows(out))
    with workers(options.scheduler):
        width = -1 if options.scheduler else options.jobs
        for row in Parallel(width, return_as="generator_unordered", batch_size=1, max_nbytes=None)(jobs):
            add_row(out, row)
            scores = f"{row['accuracy']:.2%}", f"{row['fit_seconds']:.0f} s"
            print(*(row[key] for key in KEY), *scores, flush=True)


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
