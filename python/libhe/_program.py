"""A program with its settings, as a circuit on values or as a job on tables."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ._encrypted import Encrypted
from ._errors import ArgumentError, Error
from ._evaluator import Evaluator, Handle, c_text, c_texts, text_from
from ._native import lib
from ._plain import literal_of
from ._table import Table

EXCERPT_MARGIN = 50


def bind(public: Mapping[str, object]) -> str:
    """Statements that give each name its public value."""
    statements = []
    for name, value in public.items():
        if not (name.isascii() and name.isidentifier()):
            raise ArgumentError(f"{name!r} is not a name of ASCII letters, digits and '_'")
        statements.append(f"{name} = {literal_of(value)}; ")
    return "".join(statements)


def _excerpt(text: str, begin: int, end: int) -> str:
    """The line of a mistake, with carets under it."""
    before = re.split("[\r\n]", text[:begin])[-1][-EXCERPT_MARGIN:]
    after = re.split("[\r\n]", text[begin:])[0][:EXCERPT_MARGIN]
    line = "".join(c if c.isprintable() else " " for c in before + after)
    return f"  {line}\n  {' ' * len(before)}{'^' * max(min(end - begin, len(after)), 1)}"


@dataclass(frozen=True)
class Program:
    text: str
    bindings: str  # they go before the text
    wrap: str | None
    decimals: int
    by: Sequence[str]
    overall: bool
    join: bool

    @contextmanager
    def showing_mistakes(self) -> Iterator[None]:
        """Shows an error's span, and turns it from the source's bytes to the text's characters."""
        try:
            yield
        except Error as error:
            if error.span:
                source = self._source()
                begin, end = (len(source[:at].decode(errors="replace")) for at in error.span)
                skipped = len(self.bindings)
                if begin < skipped:
                    error.span, excerpt = None, _excerpt(self.bindings, begin, end)
                else:
                    error.span = begin - skipped, end - skipped
                    excerpt = _excerpt(self.text, *error.span)
                error.args = (f"{error}\n{excerpt}",)
            raise

    def _source(self) -> bytes:
        return (self.bindings + self.text).encode(errors="surrogateescape")

    def _parse(self, ev: Evaluator) -> Handle:
        source = self._source()
        return ev.make(
            "he_program", lib.he_program_parse, source, len(source), c_text(self.wrap), 0
        )

    def compile(
        self, ev: Evaluator, params: Any, values: Mapping[str, Encrypted]
    ) -> tuple[Handle, list[Handle]]:
        """The compiled program, and its inputs in order."""
        program, inputs = self._parse(ev), []
        for index in range(lib.he_program_inputs(program)):
            name = lib.he_program_input_name(program, index)
            if (value := values.get(text_from(name))) is not None:
                ev.call(lib.he_program_declare_like, program, name, value._handle)
                inputs.append(value._handle)
        ev.call(lib.he_program_set_decimals, program, self.decimals)
        ev.call(lib.he_program_compile, program, params)
        return program, inputs

    def job(self, ev: Evaluator, tables: Sequence[Table]) -> Handle:
        program, handles = self._parse(ev), [table._handle for table in tables]
        flags = (lib.HE_OVERALL if self.overall else 0) | (lib.HE_JOIN if self.join else 0)
        grouping = c_texts(self.by), len(self.by), flags
        arguments = program, handles, len(handles), self.decimals, *grouping
        return ev.make("he_job", lib.he_job_new_by, *arguments, borrowed=(program, handles))
