"""Figures from Gilbert, Ouaguenouni, Öztürk and Spanjaard, "A Hybrid Approach to Preference
Learning with Interaction Terms". They are only ever shown beside ours.

The paper has one θ_map, and both of our estimates of it are set against that.
"""

SETTING: dict[str, list[float]] = {"n_items": [8], "alpha": [0.1], "p": [0.1], "t": [12]}

# Prediction rate and correctness, for each range of |R|.
TABLE_2_SIZES = {"1-200": (1, 200), "201-400": (201, 400), "401-600": (401, 600)}
_THETA_MAP = [(0.22, 0.96), (0.70, 0.98), (0.75, 0.99)]
TABLE_2 = {
    "ror_map": _THETA_MAP,
    "ror_analytic": _THETA_MAP,
    "ror_degree": [(0.21, 0.97), (0.69, 0.99), (0.70, 0.99)],
    "ror_true": [(0.06, 1.00), (0.34, 1.00), (0.41, 1.00)],
}

# Prediction rate, precision, recall and F-score.
TABLE_3_SIZES = {"250-600": (250, 600)}
_ROR = [(0.75, 0.816, 0.912, 0.85)]
TABLE_3 = {
    "ror_map": _ROR,
    "ror_analytic": _ROR,
    "svc": [(1.0, 0.679, 0.982, 0.799)],
    "gp": [(1.0, 0.676, 0.978, 0.796)],
}
