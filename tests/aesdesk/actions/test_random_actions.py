"""A seeded day of random work on a failing disk. What was confirmed is all there, and no more."""

import random
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest

from aesdesk.actions import commenting, marking, merging, organising, safety
from aesdesk.actions.workspace import Workspace
from aesdesk.grading.entries import Entry
from tests.faults import SEEDS, random_fault
from tests.helpers import bring_in
from tests.ledger import NAMES, RUBRIC, Ledger, entry
from trainer.errors import UserError


class Day:
    """Each action changes the ledger only after the real one has come back without a refusal."""

    def __init__(self, home, chance):
        self.chance, self.workspace = chance, Workspace(home)
        self.ledger = Ledger(self.workspace)

    def close(self):
        self.workspace.close()

    def pick(self):
        self.task, school_id = self.chance.choice(sorted(self.ledger.lines))
        self.book = self.workspace.gradebook(self.task)
        (self.submission,) = (s for s in self.book.submissions if s.pupil.school_id == school_id)
        self.line = self.ledger.lines[self.task, school_id]
        self.words = f"Well put, {self.chance.randrange(10**6)} 😀"

    def mark(self):
        criterion, value = self.chance.choice(RUBRIC.criteria), self.chance.randint(0, 45)
        marking.type_mark(self.workspace, self.book, self.submission, criterion, str(value))
        self.line.marks[criterion.key] = value

    def clear(self):
        marking.type_mark(self.workspace, self.book, self.submission, RUBRIC.criteria[0], "")
        self.line.marks.pop(RUBRIC.criteria[0].key, None)

    def comment(self):
        marking.set_comment(self.workspace, self.submission, self.words)
        self.line.comment = self.words

    def note(self):
        commenting.add_note(self.workspace, self.submission, 0, 4, self.words)
        self.line.notes.append(self.words)

    def download(self):
        """Some new pupils and some known, in any order."""
        entries = [entry(at, self.task) for at in self.chance.sample(range(len(NAMES)), 4)]
        bring_in(self.workspace, entries, self.ledger.class_id, self.task)
        self.ledger.add(self.task, entries)

    def redraft(self):
        pupil = self.submission.pupil
        again = Entry("", pupil.name, pupil.school_id, text=self.words)
        bring_in(self.workspace, [again], pupil.class_id, self.task)
        if not self.line.marks:
            self.line.text, self.line.notes = self.words, []

    def merge(self):
        """With a double who has handed in nothing, and was added by a step of its own."""
        pupil = self.submission.pupil
        double = replace(pupil, id=0, name=self.words, school_id="")
        double = replace(double, id=organising.save_pupil(self.workspace, double))
        self.ledger.settle(self.workspace.database)
        merging.merge_pupils(self.workspace, pupil, double)

    def delete(self):
        if len(self.ledger.lines) > 6:
            organising.delete_pupil(self.workspace, (pupil := self.submission.pupil).id)
            for task in (1, 2):
                self.ledger.lines.pop((task, pupil.school_id), None)

    def undo(self):
        if self.ledger.knows(-1):
            self.workspace.database.undo()
            self.ledger.settle(self.workspace.database, undone=True)

    def redo(self):
        self.workspace.database.redo()
        self.ledger.settle(self.workspace.database, undone=True)

    def back_up(self):
        self.workspace.database.back_up("automatic")

    def reopen(self, restore):
        backup = self.workspace.database.back_up("automatic") if restore else None
        self.close()
        if backup:
            safety.restore(self.workspace.home, backup)
        self.workspace = Workspace(self.workspace.home)
        self.ledger.forget_undo()


ACTIONS = (
    "mark mark mark clear comment comment note download redraft merge delete undo undo redo back_up"
)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_confirmed_mark_and_comment_is_there_and_on_its_pupil(home, seed):
    chance, outcomes = random.Random(seed), Counter()
    with closing(Day(home, chance)) as day:
        for step in range(1, 121):
            day.ledger.settle(day.workspace.database)
            day.pick()
            try:
                with random_fault(day.workspace.database, chance):
                    getattr(day, chance.choice(ACTIONS.split()))()
                outcomes["done"] += 1
            except UserError as error:
                outcomes["refused by the disk"] += "disk" in str(error)
            if step % 40 == 0:
                day.reopen(restore=step == 80)
            day.ledger.check(day.workspace)
    assert min(outcomes["done"], outcomes["refused by the disk"]) > 20
