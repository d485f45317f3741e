"""The README's headline table, from the stored results. Run this file to print it."""

from pathlib import Path

import pandas as pd

RESULTS = Path(__file__).parent / "benchmarks" / "results"


def read(name: str, *index: str) -> pd.DataFrame:
    return pd.read_csv(RESULTS / f"{name}.csv", index_col=list(index))


def backtest_rows() -> list[tuple[str, str, str, str]]:
    ours, theirs = read("open_cases", "log"), read("open_cases_reference", "log")
    ratio = (ours["error"] / theirs["error"]).mean()
    spans = [f"{each['coverage'].min():.0%} to {each['coverage'].max():.0%}" for each in (ours, theirs)]
    rows = [
        ("Error of an open case's end, on six logs cut at a date", f"{ratio:.2f} of LightGBM's", ""),
        ("Ends inside their 80% interval", spans[0], f"LightGBM {spans[1]}"),
    ]
    for title, score, form in [
        ("Next activity of open cases", "accuracy", ".1%"),
        ("Chance of being late, Brier score (lower is better)", "late_brier", ".3f"),
        ("Finding the open cases, F1", "open_f1", ".2f"),
        ("Outcomes of open cases, AUC", "outcome_auc", ".3f"),
        ("Workload error, as a share of that of repeating the last period", "workload_error", ".2f"),
    ]:
        rows.append((title, f"{ours[score].mean():{form}}", f"LightGBM {theirs[score].mean():{form}}"))
    rows[-1] = (*rows[-1][:2], rows[-1][2].replace("LightGBM", "extra trees"))
    return [("13_open_cases", *row) for row in rows]


def paper_rows() -> list[tuple[str, str, str, str]]:
    outcomes = read("outcomes", "task").mean()
    ten = read("reference", "log").drop(["sepsis", "nasa"])
    folds = read("prediction", "approach", "split").sort_index().loc["default", "paper"]
    accuracy = folds.pivot(index="fold", columns="log", values="accuracy")[ten.index].dropna()
    alone = folds.pivot(index="fold", columns="log", values="accuracy_alone")[ten.index].dropna()
    sepsis = read("deviance_sepsis", "setting").loc["ripper", "F1"]
    return [
        (
            "05_accuracy",
            f"Next activity on the TACO paper's ten logs, over {len(accuracy)} folds",
            f"{accuracy.mean(axis=None):.1%}; {alone.mean(axis=None):.1%} without other cases as context",
            f"published TACO {ten['taco_published'].mean():.1%}",
        ),
        (
            "14_outcomes",
            "Outcomes on eight published tasks, AUC",
            f"{outcomes['taco']:.3f}",
            f"best published {outcomes['published']:.3f}",
        ),
        (
            "04_deviance",
            "Lowest F1 on four labellings of Sepsis",
            f"{sepsis.min():g}%",
            "best published 94.5%",
        ),
    ]


def speed_rows() -> list[tuple[str, str, str, str]]:
    xes = read("reading_xes", "file", "reader")["seconds"]["BPI_Challenge_2012.xes.gz"]
    csv = read("reading_csv", "file", "reader")["seconds"]["iso.csv"]
    replay = read("replay_beside_pm4py", "log").loc["BPI 2012"]
    checks = read("declare_checking", "conditions", "tool")["seconds"]["none"]
    live = read("monitoring", "measure")["figure"]
    return [
        (
            "01_reading",
            "Read BPI 2012 from XES",
            f"{xes['taco']:.2f} s",
            f"rustxes {xes['rustxes']:.1f} s, pm4py {xes['pm4py']:.0f} s",
        ),
        (
            "01_reading",
            "Read 500,000 events from CSV",
            f"{csv['taco']:.2f} s",
            f"pandas with pm4py {csv['pandas + pm4py']:.2f} s",
        ),
        (
            "02_replay_and_discovery",
            "Replay BPI 2012 on its net",
            f"{replay['replay']:.2f} s",
            f"pm4py {replay['pm4py replay']:.0f} s",
        ),
        (
            "03_declare_checking",
            "Check 7,824 constraints on BPI 2012",
            f"{checks['taco.encode']:.2f} s",
            f"pm4py {checks['pm4py form_rules_table']:.0f} s",
        ),
        (
            "10_monitoring",
            "Forecast after a live event",
            f"{live['update at event 150, ms']:.1f} ms",
            f"predicting a 100-event case again {live['predict on 100 events, ms']:.0f} ms",
        ),
    ]


def table() -> str:
    rows = backtest_rows() + paper_rows() + speed_rows()
    lines = [f"| [{task}](benchmarks/{page}.ipynb) | {ours} | {other} |" for page, task, ours, other in rows]
    return "\n".join(["| Task | taco | Beside |", "|---|---|---|", *lines])


if __name__ == "__main__":
    print(table())
