import pytest

import robustpref as rp
from robustpref.pipeline.engine.config_file import check_config_file


def test_a_file_that_is_absent_or_all_comments_sets_nothing(tmp_path):
    path = tmp_path / "config.yaml"
    assert not check_config_file(path)
    path.write_text("# seed: 1\n")
    assert not check_config_file(path)
    path.write_text("a: {seed: 1}\nb: {seed: 1}\n")
    assert check_config_file(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"subsets:\n\tgamma: 1\n", "line 2: found character"),
        (b"subsets:\n  datasets: [x]\n  datasets: []\n", "line 3: datasets is set twice"),
        (b"datasets:\n- {file: a, file: b}\n", "line 2: file is set twice"),
        ("data_dir: données".encode("cp1252"), "UTF-8"),
    ],
)
def test_faults_are_named_with_their_line(tmp_path, content, message):
    (tmp_path / "config.yaml").write_bytes(content)
    with pytest.raises(rp.InputError, match=message):
        check_config_file(tmp_path / "config.yaml")
