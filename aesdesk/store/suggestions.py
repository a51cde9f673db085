"""What the models make: suggestions and flags. Nothing here touches a mark."""

from collections.abc import Mapping, Sequence

import numpy as np
from sqlalchemy import Connection, delete, exists, select
from sqlalchemy.dialects.sqlite import insert

from aesdesk.grading.flags import AS_WORDED, reason
from aesdesk.store.tables import dismissals, flags, suggestions, versions
from trainer.findings.finding import Family, Finding

UNDISMISSED = ~exists().where(
    dismissals.c.version_id == flags.c.version_id, dismissals.c.kind == flags.c.kind
)


def _still_there(connection: Connection, version_id: int) -> bool:
    """The teacher may have deleted a text while it was being scored."""
    return bool(connection.scalar(select(versions.c.id).where(versions.c.id == version_id)))


def put(
    connection: Connection,
    version_id: int,
    basis: str,
    outputs: Mapping[str, float],
    attention: Sequence[float],
    doubt: float = 1,
) -> None:
    if _still_there(connection, version_id):
        packed = np.array(attention, dtype="<f2").tobytes()
        fields = {"version_id": version_id, "basis": basis, "outputs": outputs, "attention": packed}
        connection.execute(insert(suggestions).on_conflict_do_nothing(), fields | {"doubt": doubt})


def attention(connection: Connection, version_id: int, basis: str) -> list[float]:
    made = (suggestions.c.version_id == version_id) & (suggestions.c.basis == basis)
    packed = connection.scalar(select(suggestions.c.attention).where(made)) or b""
    return [float(weight) for weight in np.frombuffer(packed, dtype="<f2")]


def set_flags(connection: Connection, version_id: int, raised: Sequence[Finding]) -> None:
    connection.execute(delete(flags).where(flags.c.version_id == version_id))
    if raised and _still_there(connection, version_id):
        rows = [
            {"version_id": version_id, "kind": f.kind, "reason": reason(f), "passages": f.spans}
            for f in raised
        ]
        connection.execute(insert(flags), rows)


def flags_of(connection: Connection, version_id: int) -> list[Finding]:
    query = select(flags).where(flags.c.version_id == version_id, UNDISMISSED).order_by(flags.c.id)
    return [
        Finding(Family.FLAG, row.kind, tuple(map(tuple, row.passages)), AS_WORDED, row.reason)
        for row in connection.execute(query)
    ]


def dismiss(connection: Connection, version_id: int, kind: str) -> None:
    fields = {"version_id": version_id, "kind": kind}
    connection.execute(insert(dismissals).on_conflict_do_nothing(), fields)
