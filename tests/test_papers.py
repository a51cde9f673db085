from tests import tiny
from tests.benchmarks import papers
from tests.helpers import write_csv


def test_a_finished_run_is_kept_and_set_beside_the_paper(tmp_path, encoders, capsys):
    (tmp_path / "asap").mkdir()
    parts = ["train"] * 120 + ["dev"] * 20 + ["test"] * 20
    rows = [
        (4, *marked, part)
        for marked, part in zip(tiny.marked_texts(160, top=3), parts, strict=True)
    ]
    write_csv(
        tmp_path / "asap" / "essays.csv", [("essay_set", "essay", "domain1_score", "fold_0"), *rows]
    )
    command = f"{tmp_path} asap --prompts 4 --folds 0 --recipes r2bert --epochs 1 --bases {encoders('bert')}"
    command += f" --work {tmp_path / 'work'} --results {tmp_path / 'results'}"
    papers.main(command.split())
    (kept,) = (tmp_path / "results").iterdir()
    written, printed = kept.stat().st_mtime_ns, capsys.readouterr().out
    assert "| r2bert, bert, 1 epochs, first |" in printed and "| 0.794 |" in printed
    papers.main(command.split())
    assert kept.stat().st_mtime_ns == written
