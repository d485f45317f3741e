# The public names. Editors and type checkers read this file, and so does `__init__.py`, to import each on first use.

from . import plots as plots
from .base.errors import InputError as InputError
from .declare.checking import check as check
from .declare.constraints import Constraint as Constraint
from .declare.discovery import discover as discover
from .declare.encoding import encode as encode
from .declare.files import read_constraints as read_constraints
from .declare.files import write_constraints as write_constraints
from .declare.ltl import Verdict as Verdict
from .declare.templates import define_template as define_template
from .deviance.changes import changes as changes
from .deviance.encoder import DeclareEncoder as DeclareEncoder
from .deviance.explanation import Explanation as Explanation
from .deviance.explanation import explain as explain
from .deviance.labels import label_by_activity as label_by_activity
from .deviance.labels import label_by_attribute as label_by_attribute
from .deviance.labels import label_by_duration as label_by_duration
from .deviance.label_files import read_labels as read_labels
from .evaluation.evaluate import evaluate as evaluate
from .forecast.predictor import Predictor as Predictor
from .forecast.reasons import explain_errors as explain_errors
from .forecast.reasons import explain_prediction as explain_prediction
from .logs.datasets import load_dataset as load_dataset
from .logs.log import END as END
from .logs.log import EventLog as EventLog
from .logs.read import read_log as read_log
from .logs.write import write_log as write_log
from .monitoring.monitor import Monitor as Monitor
from .petri.discovery import discover_net as discover_net
from .petri.net import PetriNet as PetriNet
from .petri.read import read_net as read_net
from .petri.replay import replay as replay
from .plots.report import write_report as write_report
from .plots.worklist import write_worklist as write_worklist
from .predict.parts import register_part as register_part
from .predict.recipe import Recipe as Recipe
from .storage import load as load

__version__: str
__all__: list[str]
from .logs.exports import open_cases as open_cases
from .evaluation.backtest import backtest as backtest
