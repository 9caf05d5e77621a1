from robustpref.pipeline.engine.stages import Summary

from support import ROOT


def test_a_summarys_key_follows_the_users_code_but_not_its_comments(tmp_path):
    def stamp(name, text):
        (tmp_path / name).write_text(text)
        script = ROOT / "scripts/costs.py"
        return Summary("costs", script, {}, [], [], own_code=[tmp_path / name]).outputs[-1]

    assert stamp("a.py", "x = 1") == stamp("b.py", "x = 1  # One.") != stamp("c.py", "x = 2")
