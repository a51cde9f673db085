from tests import tiny
from tests.aesdesk.gui.test_teaching import open_wizard
from tests.helpers import write_csv
from trainer.checkpoint.manifest import Manifest
from trainer.tuning.bases import BUNDLED


def test_a_papers_method_works_offline_on_the_built_in_encoder(teacher, tmp_path):
    rows = [(" ".join(text.split()[:6]), mark) for text, mark in tiny.marked_texts(44)]
    teacher.pick_file(write_csv(tmp_path / "marked.csv", [("Essay", "Mark"), *rows]))
    (wizard := open_wizard(teacher)).data.choose_file()
    wizard.next()
    wizard.next()
    method = wizard.method
    assert not method.offline.isVisible()
    next(choice for choice in method.methods.buttons() if "added head" in choice.text()).click()
    method.base.setCurrentText("microsoft/deberta-v3-base")
    teacher.wait(lambda: "cannot be had, cross-encoder/" in method.estimate.text())

    assert method.offline.isVisible()
    method.offline.click()
    method.epochs.setValue(1)
    wizard.next()
    teacher.wait(lambda: not wizard.progress.task)
    manifest = Manifest.read(wizard.state.plan.scorer)
    assert (manifest.base_encoder, manifest.licence) == (BUNDLED, f"That of {BUNDLED}")
    wizard.close()
