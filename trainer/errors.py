class UserError(Exception):
    """A problem that the user can mend. The message says what happened and what to do."""


class Cancelled(Exception):
    """The user stopped the job."""
