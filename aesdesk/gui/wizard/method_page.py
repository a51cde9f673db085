from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QRadioButton,
    QSpinBox,
    QWizard,
)

from aesdesk.actions import teaching
from aesdesk.grading.marks import read_number
from aesdesk.gui import messages
from aesdesk.gui.tasks import Task, duration
from aesdesk.gui.widgets import button, column, label, named, panel, row
from aesdesk.gui.wizard.state import Page, State, Step
from trainer.checkpoint.manifest import PARTS
from trainer.errors import UserError
from trainer.tuning.bases import OFFERED, STAND_INS
from trainer.tuning.recipes import RECIPES, Recipe

_METHODS: list[Recipe | None] = [None, *RECIPES.values()]
_ABOUT = {
    "quick": "Learns in seconds from 10 marks or more, and works offline.",
    "recommended": "Adjusts the built-in model itself. For many hundreds of marks. Works offline.",
}
_PAPER = (
    "A published method, for comparison. It needs hundreds of marks, and is slow without a GPU."
)
_BUILT_IN = "The built-in DeBERTa"


def _with_size(base: str) -> str:
    return f"{base} (about {OFFERED[base]} MB)" if base in OFFERED else base


class MethodPage(Page):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.setButtonText(QWizard.WizardButton.NextButton, "&Start")
        self.methods, choices = QButtonGroup(self), column()
        for place in range(len(_METHODS)):
            self.methods.addButton(choice := QRadioButton(), place)
            choices.addWidget(choice)
        self.methods.idClicked.connect(self._show_method)
        self._about, self.estimate = label(), label(role="heading")
        self._timing: Task | None = None
        self._pause = QTimer(self, singleShot=True, interval=400)
        self._pause.timeout.connect(self._measure)

        self.base, self.part = named(QComboBox(editable=True), "Base model"), QComboBox()
        self.base.addItems([_BUILT_IN, *OFFERED])
        self.offline = QCheckBox("Use the &built-in DeBERTa, which works offline")
        self.offline.clicked.connect(self._use_built_in)
        self.base.currentTextChanged.connect(
            lambda text: self.offline.setChecked(text == _BUILT_IN)
        )
        self.part.addItems(["The whole text", "The first window only", "The last window only"])
        self.epochs, self.batch = (
            QSpinBox(minimum=1, maximum=1000),
            QSpinBox(minimum=2, maximum=256),
        )
        self.rate, self.seed = QLineEdit(), QSpinBox(maximum=1_000_000)
        form = QFormLayout()
        form.addRow(
            "Base model", row(self.base, button("Folder…", self._choose_folder), grow=self.base)
        )
        for text, field in (
            ("&Epochs", self.epochs),
            ("Learning &rate", self.rate),
            ("Ba&tch", self.batch),
            ("Rea&d", self.part),
            ("See&d", self.seed),
        ):
            form.addRow(text, field)
        self.advanced, settings = QCheckBox("&Advanced"), panel(form)
        settings.hide()
        self.advanced.toggled.connect(settings.setVisible)
        for signal in (
            self.base.currentTextChanged,
            self.epochs.valueChanged,
            self.batch.valueChanged,
            self.part.currentIndexChanged,
        ):
            signal.connect(self._measure_soon)
        summary = panel(column(self._about, self.estimate, margin=10), "notice")
        body = row(column(choices, None), column(self.offline, self.advanced, settings, None))
        body.setStretch(0, 4)
        body.setStretch(1, 5)
        self.lay_out(Step.METHOD, "Choose a method", summary, body, grow=body)

    def initializePage(self) -> None:
        assert self.state.gathered
        recommended = teaching.recommended_recipe(self.state.gathered.training_set)
        for place, recipe in enumerate(_METHODS):
            title = recipe.title if recipe else "Quick fit"
            self.methods.button(place).setText(
                title + (" (recommended)" if recipe == recommended else "")
            )
        self.methods.button(_METHODS.index(recommended)).setChecked(True)
        self._show_method()

    def recipe(self) -> Recipe | None:
        if (recipe := _METHODS[self.methods.checkedId()]) is None:
            return None
        base = self.base.currentText().strip()
        return replace(
            recipe,
            base="" if base == _BUILT_IN else base,
            style=replace(recipe.style, part=PARTS[self.part.currentIndex()]),
            epochs=self.epochs.value(),
            batch=self.batch.value(),
            rate=(read_number(self.rate.text()) or (0,))[0],
            seed=self.seed.value(),
        )

    def commit(self) -> None:
        state, gathered = self.state, self.state.gathered
        assert gathered
        state.plan = teaching.new_plan(
            state.session.workspace,
            gathered.training_set,
            gathered.labels,
            self.recipe(),
            state.assignment_id,
            gathered.blind,
        )
        self.stop_measuring()

    def cleanupPage(self) -> None:
        self.stop_measuring()

    def stop_measuring(self) -> None:
        self._pause.stop()
        if self._timing:
            self._timing.stop()
            self._timing = None

    def _show_method(self) -> None:
        recipe = _METHODS[self.methods.checkedId()]
        self._about.setText(_ABOUT.get(recipe.name if recipe else "quick", _PAPER))
        self.advanced.setEnabled(recipe is not None)
        self.offline.setVisible(bool(recipe and recipe.is_from_a_paper))
        if recipe is None:
            self.advanced.setChecked(False)
        else:
            self.base.setCurrentText(recipe.base or _BUILT_IN)
            self.epochs.setValue(recipe.epochs)
            self.batch.setValue(recipe.batch)
            self.rate.setText(f"{recipe.rate:.6f}".rstrip("0"))
        self._measure_soon()

    def _use_built_in(self, wanted: bool) -> None:
        if recipe := _METHODS[self.methods.checkedId()]:
            self.base.setCurrentText(_BUILT_IN if wanted else recipe.base)

    def _choose_folder(self) -> None:
        self.base.setCurrentText(str(messages.ask_folder(self, "The folder of an encoder")))

    def _measure_soon(self) -> None:
        self.stop_measuring()
        self.estimate.setText("Timing this computer…")
        self._pause.start()

    def _measure(self) -> None:
        session, gathered = self.state.session, self.state.gathered
        assert gathered
        try:
            recipe = self.recipe()
        except UserError as error:
            return self.estimate.setText(str(error))
        worker = session.training_worker if recipe else session.worker
        self._timing = task = session.task(
            partial(
                teaching.estimate_seconds, session.workspace, worker, gathered.training_set, recipe
            )
        )
        task.ended.connect(partial(self._show_estimate, task, recipe))
        task.start()

    def _show_estimate(self, task: Task, recipe: Recipe | None) -> None:
        if task is not self._timing:
            return
        if task.error:
            words = str(task.error)
        elif task.result is None and recipe:
            wanted = _with_size(recipe.base)
            if recipe.base in STAND_INS:
                wanted += f" or, if that cannot be had, {_with_size(STAND_INS[recipe.base])}"
            words = f"This first downloads {wanted}. The time left is shown once training starts."
        else:
            at_most = recipe is None or recipe.patience
            words = f"{'Up to' if at_most else 'About'} {duration(task.result)} on this computer."
        self.estimate.setText(words)
