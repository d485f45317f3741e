"""What a running case will do next, and why some cases go wrong."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Each public name is imported on first use, so that `import taco` loads neither torch nor pm4py.
_HOMES = {
    "InputError": "base.errors",
    "END": "logs.log",
    "EventLog": "logs.log",
    "Constraint": "declare.constraints",
    "define_template": "declare.templates",
    "read_constraints": "declare.files",
    "write_constraints": "declare.files",
    "encode": "declare.encoding",
    "check": "declare.encoding",
    "Verdict": "declare.ltl",
    "discover": "declare.discovery",
    "DeclareEncoder": "deviance.encoder",
    "label_by_duration": "deviance.labels",
    "label_by_activity": "deviance.labels",
    "label_by_attribute": "deviance.labels",
    "read_labels": "deviance.labels",
    "explain": "deviance.explanation",
    "Explanation": "deviance.explanation",
    "Predictor": "forecast.predictor",
    "evaluate": "evaluation.evaluate",
    "Monitor": "monitoring.monitor",
    "load": "storage",
    "explain_prediction": "forecast.reasons",
    "explain_errors": "forecast.reasons",
    "PetriNet": "petri.net",
    "replay": "petri.replay",
    "read_net": "petri.read",
    "discover_net": "petri.discovery",
    "read_log": "logs.read",
    "write_log": "logs.write",
    "load_dataset": "logs.datasets",
    "write_report": "plots.report",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "plots":
        return import_module("taco.plots")
    if name not in _HOMES:
        raise AttributeError(f"module 'taco' has no attribute {name!r}")
    return getattr(import_module(f"taco.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
