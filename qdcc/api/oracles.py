"""The oracles V and W of the closest-text search."""

from typing import Any

from qdcc.api.programs import ProgramLike, load
from qdcc.compiler.options import Target
from qdcc.ir.embedding.bodies import Embedding
from qdcc.lower.angles import WeightsLike, weights_for
from qdcc.lower.program import Program, Task
from qdcc.oracles.choices import DEFAULT_ERROR, DEFAULT_PRECISION, Construction
from qdcc.oracles.oracle import Oracle, build, fine_enough, require_sizes
from qdcc.oracles.problem import has_oracle, problem_of, words_in
from qdcc.support.diagnostics import Message, UsageError, listed
from qdcc.support.keywords import checks_keywords, require_choice

NOTHING_TO_SEARCH = Message("`{file}` has no task with an oracle", help="add a `closest` or a `question`")


@checks_keywords()
def oracle(
    program: ProgramLike,
    *,
    task: str | None = None,
    weights: WeightsLike | None = None,
    random_weights: int | None = None,
    precision: int | None = None,
    construction: Construction = "cheapest",
    max_qubits: int | None = None,
    unitary: bool = False,
    target: Target = "logical",
    device: Any = None,
) -> Oracle:
    """V and W for a `closest` or a `question`. With `unitary`, they hold no measurement and can be inverted.

    With no `precision`, angles have 12 bits, or more if the error bound would pass 0.1.
    """
    require_choice("construction", construction, Construction)
    require_choice("target", target, Target)
    require_sizes(DEFAULT_PRECISION if precision is None else precision, max_qubits)
    hardware = None
    if target != "logical" or device is not None:
        from qdcc.compiler.devices.registry import device_for

        hardware = device_for(target, device)
    program = load(program)
    chosen = chosen_task(program, task)
    words = words_in(program, chosen)
    embedding = Embedding(words, weights_for(program, words, weights, random_weights))
    problem = problem_of(program, chosen, embedding)

    def built_at(bits: int) -> Oracle:
        return build(problem, bits, construction, max_qubits, unitary, hardware)

    return fine_enough(built_at, DEFAULT_ERROR) if precision is None else built_at(precision)


def chosen_task(program: Program, name: str | None) -> Task:
    """The task of that name, or else the only one that has an oracle."""
    if name is not None:
        return program.select([name])[0]
    tasks = [task for task in program.select() if has_oracle(task)]
    if not tasks:
        raise NOTHING_TO_SEARCH.error(file=program.name)
    if len(tasks) > 1:
        raise UsageError(f"choose one of {listed(task.name for task in tasks)} with `--task NAME`")
    return tasks[0]
