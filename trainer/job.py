from typing import Any

from trainer.errors import Cancelled


class Job:
    """What a long task reports to. This one ignores every report and never stops the task."""

    def progress(self, done: int, total: int, stage: str) -> None:
        """`done` of `total` steps of the named stage are finished."""

    def partial(self, result: Any) -> None:
        """A result that is worth keeping even if the task goes no further."""

    def notice(self, message: str) -> None:
        """Something the user should know, though the task goes on."""

    def should_stop(self) -> bool:
        return False

    def check(self) -> None:
        if self.should_stop():
            raise Cancelled


class Relay(Job):
    """Passes reports on to another job, under another stage's name if one is given."""

    def __init__(self, job: Job, stage: str = "", stoppable: bool = True) -> None:
        self._job, self._stage, self._stoppable = job, stage, stoppable

    def progress(self, done: int, total: int, stage: str) -> None:
        self._job.progress(done, total, self._stage or stage)

    def partial(self, result: Any) -> None:
        self._job.partial(result)

    def notice(self, message: str) -> None:
        self._job.notice(message)

    def should_stop(self) -> bool:
        return self._stoppable and self._job.should_stop()


class Quiet(Relay):
    def progress(self, done: int, total: int, stage: str) -> None:
        """A second reading of one text is no step of the whole."""
