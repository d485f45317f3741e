"""Pictures. Each takes `ax=None`, and returns matplotlib's `Axes`."""

from .backtests import plot_backtest, plot_earliness
from .constraints import plot_automaton, plot_encoding, plot_rules, plot_tree
from .forecasts import (
    plot_accuracy_by_length,
    plot_calibration,
    plot_confusion,
    plot_ranking,
    plot_timeline,
    plot_training,
)
from .nets import plot_laplacian, plot_net, plot_place_graph, plot_replay, plot_replay_step
from .process import plot_process
from .workload import plot_workload

__all__ = [
    "plot_accuracy_by_length",
    "plot_automaton",
    "plot_backtest",
    "plot_calibration",
    "plot_confusion",
    "plot_earliness",
    "plot_encoding",
    "plot_laplacian",
    "plot_net",
    "plot_place_graph",
    "plot_process",
    "plot_ranking",
    "plot_replay",
    "plot_replay_step",
    "plot_rules",
    "plot_timeline",
    "plot_training",
    "plot_tree",
    "plot_workload",
]
