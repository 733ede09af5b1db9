"""Running a program, and asking what it would cost."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, Union

from ._coordinator import spread
from ._counts import Cost, Counts, cost_of
from ._encoder import Names, listed
from ._encrypted import Encrypted, Operand, new_int, runners
from ._errors import ArgumentError, WrongKeyError
from ._evaluator import Evaluator, Path, c_path, perform
from ._keys import EvalKey, warn_if_insecure
from ._machine import Machine
from ._native import lib
from ._program import Program, bind
from ._table import Table

Source = Union[Table, Mapping[str, Operand]]


def _sort_inputs(
    sources: Sequence[Source], named: Mapping[str, Operand]
) -> tuple[list[Table], dict[str, Encrypted], str]:
    """The tables, the encrypted values, and statements that bind the public ones."""
    tables, values = [], dict(named)
    for source in sources:
        if isinstance(source, Table):
            tables.append(source)
        elif isinstance(source, Mapping):
            for name in source.keys() & values.keys():
                raise ArgumentError(f"'{name}' is given twice")
            values.update(source)
        else:
            raise TypeError(
                f"{type(source).__name__} is not an encrypted table; a value goes by its name, "
                "as in run('a + 1', a=a)"
            )
    encrypted = {name: x for name, x in values.items() if isinstance(x, Encrypted)}
    public = {name: x for name, x in values.items() if name not in encrypted}
    # A binding would hide the column, where an encrypted value of that name is refused.
    for table in tables:
        for name in public.keys() & [*table.columns, *table.labels]:
            raise ArgumentError(f"'{name}' is both a public value and a column")
    return tables, encrypted, bind(public)


def _with_values(tables: list[Table], values: Mapping[str, Encrypted]) -> list[Table]:
    return [*tables, Table.of(**values)] if values else tables


class Server:
    """Computes with an evaluation key. Inside `with server:`, operators use it too.

    By default a run has a thread for each core, and a piece on an executor has one.
    """

    def __init__(self, key: EvalKey, *, threads: int = 0) -> None:
        if not isinstance(key, EvalKey):
            raise WrongKeyError(f"a server takes keys.eval, and never a {type(key).__name__}")
        self._machine = Machine(key, threads)
        self._machine.perform(lambda ev: None, "expanding the key")

    @property
    def counts(self) -> Counts:
        """The work of all its runs so far, wherever they were computed."""
        return self._machine.counts

    def __enter__(self) -> Server:
        runners.set((*runners.get(), self.run))
        return self

    def __exit__(self, *_: object) -> None:
        runners.set(runners.get()[:-1])

    def __repr__(self) -> str:
        return f"<libhe.Server with {self._machine.key!r}>"

    def run(
        self,
        program: str,
        /,
        *sources: Source,
        by: Names = None,
        overall: bool = False,
        join: bool = False,
        decimals: int = lib.HE_DEFAULT_DECIMALS,
        wrap: str | None = None,
        out: Path | None = None,
        checkpoint: Path | None = None,
        executor: Executor | None = None,
        **values: Operand,
    ) -> Any:
        """Gives a `Table` if it is given one, and otherwise an `Encrypted` or a tuple of them.

        A value that is not encrypted is public. One whose name is an option's goes in a dict among
        the sources. The options are those of `he run`, and `executor` computes the pieces of a job.
        """
        tables, encrypted, bindings = _sort_inputs(sources, values)
        source = Program(program, bindings, wrap, decimals, listed(by), overall, join)
        with source.showing_mistakes():
            if not tables:
                if source.by or overall or join or out is not None or checkpoint is not None:
                    raise ArgumentError("by, overall, join, out and checkpoint need a table")
                return self._run_on_values(source, encrypted)
            tables = _with_values(tables, encrypted)
            if executor is not None:
                return spread(executor, self._machine, source, tables, out, checkpoint)
            return self._run_on_tables(source, tables, out, checkpoint)

    def _run_on_values(
        self, source: Program, values: Mapping[str, Encrypted]
    ) -> Encrypted | tuple[Encrypted, ...]:
        def work(ev: Evaluator) -> tuple[Encrypted, ...]:
            params = lib.he_key_params(self._machine.key._handle)
            program, inputs = source.compile(ev, params, values)
            outputs = [new_int() for _ in range(lib.he_program_outputs(program))]
            ev.call(lib.he_program_run, outputs, len(outputs), program, inputs, len(inputs))
            return tuple(map(Encrypted, outputs))

        results = self._machine.perform(work, "computing")
        return results[0] if len(results) == 1 else results

    def _run_on_tables(
        self, source: Program, tables: list[Table], out: Path | None, checkpoint: Path | None
    ) -> Table:
        def work(ev: Evaluator) -> Table:
            with source.job(ev, tables) as job:
                ev.call(lib.he_job_start, job, c_path(out), c_path(checkpoint))
                return Table(ev.make("he_table", lib.he_job_finish, job))

        return self._machine.perform(work, "computing")


def explain(
    program: str,
    /,
    *sources: Source,
    by: Names = None,
    overall: bool = False,
    join: bool = False,
    decimals: int = lib.HE_DEFAULT_DECIMALS,
    wrap: str | None = None,
    **values: Operand,
) -> Cost:
    """What `Server.run` would cost. It needs no key, and a `sketch` may stand for a table."""
    tables, encrypted, bindings = _sort_inputs(sources, values)
    source = Program(program, bindings, wrap, decimals, listed(by), overall, join)
    everything = _with_values(tables, encrypted)
    if not everything:
        raise ArgumentError("explain needs a table, an encrypted value or a libhe.sketch")
    params = lib.he_table_params(everything[0]._handle)
    warn_if_insecure(params)

    def work(ev: Evaluator) -> Cost:
        if tables:
            return cost_of(ev.make("he_cost", lib.he_job_cost, source.job(ev, everything)))
        compiled, inputs = source.compile(ev, lib.he_table_params(everything[0]._handle), encrypted)
        return cost_of(ev.make("he_cost", lib.he_program_cost, compiled, inputs, len(inputs)))

    with source.showing_mistakes():
        return perform(work, "counting")
