import pandas as pd

from robustpref.pages.text import escape, to_csv, to_latex


def test_users_text_stays_text():
    frame = pd.DataFrame({"name": ["=1+1", "-a", "plain"], "weight": [-1.5, 0, 2]})
    assert to_csv(frame) == "name,weight\n'=1+1,-1.5\n'-a,0\nplain,2\n"
    assert escape(r"[\input{x}] 5% & $_") == r"{[}\textbackslash{}input\{x\}{]} 5\% \& \$\_"


def test_a_long_table_may_break_across_pages():
    assert "longtable" in to_latex(["x"], [["1"]] * 100, "", n_labels=1)
    assert "longtable" not in to_latex(["x"], [["1"]] * 10, "", n_labels=1)
