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
