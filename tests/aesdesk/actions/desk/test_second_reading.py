"""A class read by a stand-in for a language model. The texts and replies are model-written."""

import json
import re
from dataclasses import replace

import keyring
import pytest
from keyring.backends import fail

from aesdesk.actions.book import data_folder
from aesdesk.actions.desk import commenting, connecting, feedback, marking, second_reading
from aesdesk.actions.desk.connecting import ModelChoice
from aesdesk.language_model.client import NeedsConsent
from aesdesk.store import findings, tables
from tests.annotated import ESSAY, class_of
from tests.helpers import contents, give_mark
from tests.stand_in import NOTHING, completion
from trainer.errors import UserError
from trainer.job import Job
from trainer.text.words import sentence_spans

PRAISE = "The hidden messages show what a phone can cost."


def sound(handler, asked):
    if asked.startswith("{"):
        return json.loads(asked.replace("becuase", "because").replace("in that", "in the that"))
    return {"comment": "Which experiment was it?" if "Ask about" in asked else PRAISE}


@pytest.fixture
def choice(stand_in):
    _, messages, missed = (ESSAY[slice(*span)] for span in sentence_spans(ESSAY))
    stand_in.reply = sound
    stand_in.strong[messages], stand_in.vague[missed] = "Strong", "in that way"
    return ModelChoice(stand_in.url, "small")


def read(workspace, choice, book, order=()):
    faults = second_reading.read_class(workspace, choice, book, lambda: order, Job())
    return faults.in_words({each.id: "ABC"[at] for at, each in enumerate(book.submissions)}.get)


def offers(workspace, choice, book, place=0):
    work = workspace.work(book, book.submissions[place].id)
    return second_reading.offers(workspace, choice, book, work)


def questioned(stand_in):
    """Which pieces, in order. Each has one more "Yes." than the last."""
    return [asked.count("Yes.") for asked in stand_in.asked if "Ask about" in asked]


def sent(workspace, book):
    book = workspace.gradebook(book.assignment.id)
    return feedback.for_pupil(workspace, book, book.submissions[0])


def test_an_offer_reaches_the_pupil_only_when_it_is_taken(workspace, choice):
    book, choice = class_of(workspace), replace(choice, proofread=True)
    others = [t for t in tables.metadata.sorted_tables if t is not tables.findings]
    before, version_id = contents(workspace.database, others), book.submissions[0].version_id
    assert read(workspace, choice, book) == ""
    assert contents(workspace.database, others) == before
    with workspace.database.read() as connection:
        corrected = findings.as_corrected(connection, version_id)
        assert corrected == findings.of(connection, version_id, book.basis)
    give_mark(workspace, book.assignment.id, 0, 7)
    marking.accept(workspace, workspace.gradebook(book.assignment.id), book.submissions[1:])
    page, found = sent(workspace, book), offers(workspace, choice, book)
    assert "messages show" not in page.in_words and len(page.corrections) == 4
    (question, praise), (fix,) = found.ideas, found.fixes  # "becuase" was corrected already

    second_reading.take(workspace, book.submissions[0], praise, praise.detail)
    second_reading.take_fix(workspace, book, workspace.work(book, book.submissions[0].id), fix)
    feedback.dismiss(workspace, book, book.submissions[0], [question])
    page, found = sent(workspace, book), offers(workspace, choice, book)
    assert [note.text for note in page.notes] == [PRAISE] and not (found.ideas or found.fixes)
    assert (page.corrections[-1].kind, page.corrections[-1].fix) == ("article", "the ")
    for _ in range(3):
        workspace.database.undo()
    assert len(offers(workspace, choice, book).ideas) == 2 and not sent(workspace, book).notes


def test_results_are_kept_by_text_model_and_request(workspace, choice, stand_in):
    book = class_of(workspace)
    read(workspace, choice, book, [book.submissions[2].id])
    assert questioned(stand_in) == [2, 0, 1]
    commenting.add_note(workspace, book.submissions[0], 0, 6, "A brave way to open, I think.")
    read(workspace, choice, book)
    assert len(stand_in.asked) == 6
    changed = replace(book, assignment=replace(book.assignment, checklist=("A rebuttal",)))
    for other in ((replace(choice, model="large"), book), (choice, changed)):
        assert not offers(workspace, *other).ideas
        read(workspace, *other)
    assert len(stand_in.asked) == 18 and "A rebuttal" in stand_in.asked[-1]
    assert (
        offers(workspace, choice, book).ideas and not offers(workspace, ModelChoice(), book).ideas
    )


def test_the_voice_is_the_teachers_and_never_an_offer_that_they_took(workspace, choice, stand_in):
    book = class_of(workspace)
    read(workspace, choice, book)
    first = book.submissions[0]
    second_reading.take(workspace, first, offers(workspace, choice, book).ideas[1], PRAISE)
    commenting.add_note(workspace, first, 0, 6, "Zoë, this is a brave way to open.")
    read(workspace, replace(choice, model="large"), book)
    assert "This is a brave way to open." in stand_in.asked[-1] and PRAISE not in stand_in.asked[-1]


def test_faults_lose_nothing_and_reading_goes_on_from_there(workspace, choice, stand_in):
    book = class_of(workspace)
    replies = [sound, lambda *_: completion("Give it 10."), lambda *_: None]
    stand_in.reply = lambda handler, asked: replies[asked.count("Yes.")](handler, asked)
    told = read(workspace, choice, book)
    assert re.search("of B. The model's reply .* of C. The server .* stopped .* no further.$", told)
    replies[2] = sound
    assert "failed on the work of B. The model's reply was not" in read(workspace, choice, book)
    assert [len(offers(workspace, choice, book, at).ideas) for at in range(3)] == [2, 1, 2]
    assert questioned(stand_in) == [0, 1, 2, 1, 2]


def test_a_model_that_has_since_moved_away_gets_no_work(workspace, choice, stand_in):
    stand_in.as_ollama(remote_host="https://models.example")
    with pytest.raises(NeedsConsent):
        read(workspace, choice, class_of(workspace))
    assert [path for path, *_ in stand_in.heard] == ["/api/tags"]


def test_offers_are_erased_with_the_pupil(workspace, choice, stand_in, home):
    book = class_of(workspace)
    stand_in.reply = lambda h, asked: NOTHING if len(stand_in.asked) > 2 else sound(h, asked)
    first = [book.submissions[0].id]
    read(workspace, choice, book, first)

    def on_disk():
        return any(PRAISE.encode() in f.read_bytes() for f in home.rglob("*") if f.is_file())

    assert on_disk()
    pupil = book.submissions[0].pupil
    data_folder.erase(workspace, pupil.class_id, pupil.id)
    assert not on_disk()


class Keyring(keyring.backend.KeyringBackend):
    priority, keys = 0, {}

    def get_password(self, service, name):
        return self.keys.get(name)

    def set_password(self, service, name, key):
        self.keys[name] = key

    def delete_password(self, service, name):
        del self.keys[name]


def test_a_key_is_only_in_the_keyring_and_only_for_its_address(home, choice, stand_in, monkeypatch):
    home.mkdir()
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    with pytest.raises(UserError, match="keyring"):
        connecting.choose(home, choice, "sk-secret")
    keyring.set_keyring(Keyring())
    connecting.choose(home, choice, " sk-secret\n")
    connecting.server_for(connecting.chosen(home)).models(Job())
    assert stand_in.heard[-1][1]["Authorization"] == "Bearer sk-secret"
    assert not any(b"sk-secret" in path.read_bytes() for path in home.iterdir())
    moved = replace(connecting.chosen(home), address="localhost:1", agreed=("models.example",))
    assert connecting.choose(home, moved) == ModelChoice("http://localhost:1", "small")
    assert not Keyring.keys


def test_the_trial_counts_planted_facts_and_false_doubts(choice, stand_in):
    for sentence in (
        "The plant takes in oxygen and water and turns them into glucose.",
        "Plants do not eat like animals.",
    ):
        stand_in.facts[sentence] = completion("False. Plants take in carbon dioxide.")
    tried = connecting.try_model(choice, Job())
    assert (tried.planted, tried.caught, tried.false_doubts, tried.unusable) == (3, 1, 1, 0)
    assert 0 < tried.seconds_for([100] * 30) < tried.seconds_for([600] * 30)
