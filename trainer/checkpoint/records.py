"""Typed records of tensors, stored under their fields' names and checked when they are made."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self, get_args, get_type_hints

import numpy as np

from trainer.checkpoint.folder import Tensors, prefixed, under
from trainer.errors import UserError


class Damaged(UserError):
    def __init__(self, fault: str) -> None:
        super().__init__(f"This scorer is damaged: {fault}. Choose another, or get a new copy.")


def expect(what: str, tensor: np.ndarray, shape: Sequence[int | None]) -> None:
    """None stands for any length."""
    pairs = zip(tensor.shape, shape, strict=False)
    if tensor.ndim != len(shape) or any(wanted not in (None, own) for own, wanted in pairs):
        raise Damaged(f"{what} has the wrong size")


@dataclass(frozen=True)
class Record:
    """Each field is a tensor, a bool or another record. One that may be None is then left out."""

    def to_tensors(self) -> Tensors:
        tensors: Tensors = {}
        for field in fields(self):
            if isinstance(value := getattr(self, field.name), Record):
                tensors |= prefixed(f"{field.name}.", value.to_tensors())
            elif value is not None:
                tensors[field.name] = np.atleast_1d(value)
        return tensors

    @classmethod
    def from_tensors(cls, tensors: Tensors) -> Self:
        values: dict[str, Any] = {}
        for name, hint in get_type_hints(cls).items():
            kind, *optional = get_args(hint) or (hint,)
            if parts := under(f"{name}.", tensors) if issubclass(kind, Record) else {}:
                values[name] = kind.from_tensors(parts)
            elif name in tensors and not issubclass(kind, Record):
                values[name] = bool(tensors[name].all()) if kind is bool else tensors[name]
            elif optional:
                values[name] = None
            else:
                raise Damaged(f"it has no {name}")
        return cls(**values)
