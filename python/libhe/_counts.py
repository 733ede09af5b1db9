"""The work that was done, or would be. A field `name` is the library's figure HE_NAME."""

from __future__ import annotations

from dataclasses import astuple, dataclass, fields
from typing import Callable, TypeVar

from ._evaluator import Evaluator, Handle
from ._native import lib


@dataclass(frozen=True)
class Counts:
    """Gates and time. The gates of an adder are not counted again."""

    denoises: int = 0
    full_adders: int = 0
    and_gates: int = 0
    xor_gates: int = 0
    eval_seconds: float = 0
    denoise_seconds: float = 0
    products: int = 0
    hand_overs: int = 0


@dataclass(frozen=True)
class Cost(Counts):
    """A dry run. Its counts are exact, and its seconds are estimated for this machine."""

    memory_bytes: int = 0
    output_bytes: int = 0
    bits: int = 0


C = TypeVar("C", bound=Counts)


def _read(kind: type[C], figure: Callable[[int], float]) -> C:
    def value(name: str, type_: object) -> float:
        number = figure(getattr(lib, f"HE_{name.upper()}"))
        return int(number) if type_ == "int" else number

    return kind(*(value(field.name, field.type) for field in fields(kind)))  # type: ignore[arg-type]


def counts_of(ev: Evaluator) -> Counts:
    return _read(Counts, lambda figure: lib.he_evaluator_figure(ev.handle, figure))


def cost_of(handle: Handle) -> Cost:
    return _read(Cost, lambda figure: lib.he_cost_figure(handle, 0, figure))


def total(first: Counts, second: Counts) -> Counts:
    return Counts(*(a + b for a, b in zip(astuple(first), astuple(second))))
