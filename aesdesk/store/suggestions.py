"""The scorers' suggestions. Nothing here touches a mark."""

from collections.abc import Mapping, Sequence

import numpy as np
from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from aesdesk.store.tables import suggestions, versions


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
    treatment: str = "",
) -> None:
    if _still_there(connection, version_id):
        packed = np.array(attention, dtype="<f2").tobytes()
        fields = {"outputs": outputs, "attention": packed, "doubt": doubt, "treatment": treatment}
        statement = insert(suggestions).values(version_id=version_id, basis=basis, **fields)
        connection.execute(statement.on_conflict_do_update(["version_id", "basis"], set_=fields))


def attention(connection: Connection, version_id: int, basis: str) -> list[float]:
    made = (suggestions.c.version_id == version_id) & (suggestions.c.basis == basis)
    packed = connection.scalar(select(suggestions.c.attention).where(made)) or b""
    return [float(weight) for weight in np.frombuffer(packed, dtype="<f2")]
