from training.stages import Stages


def run(folder, texts, rate):
    made, stage = [], Stages(folder)
    stage("count", lambda: made.append("count"), texts)
    stage("fit", lambda: made.append("fit"), "count", [rate])
    return made


def test_a_stage_is_made_again_only_when_what_it_reads_has_changed(tmp_path):
    assert run(tmp_path, ["a"], 1) == ["count", "fit"]
    assert run(tmp_path, ["a"], 1) == []
    assert run(tmp_path, ["a"], 2) == ["fit"]
    assert run(tmp_path, ["b"], 2) == ["count", "fit"]
    assert len(list(tmp_path.iterdir())) == 2
