"""The names of the metrics. Planning needs no NumPy."""

from robustpref.subsets.experiments.parameters import PARAMETERS, SOURCE

# Named by the verdict and then the truth: Better, Worse or Unknown.
COUNTS = ("BB", "BW", "BU", "WB", "WW", "WU", "UB", "UW", "UU")
RATIOS = ("prediction_rate", "correctness", "precision", "recall", "f_score")
CHOICE_SCORES = ("hit_rate", "log_loss")
RESULT_COLUMNS = (
    *("dataset", *SOURCE, *PARAMETERS, "replicate", "n_preferences_actual", "method", "variant"),
    *(*COUNTS, *RATIOS, *CHOICE_SCORES, "stuck", "failure", "partial"),
)
