"""A program's tasks on their way through a pipeline."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from qdcc.compiler.compiled import Compilation, CompiledCircuit
from qdcc.compiler.cost import Baseline, Cost, baseline_of, cost_of
from qdcc.compiler.devices.device import Device
from qdcc.compiler.devices.registry import device_for
from qdcc.compiler.formats.names import file_stems
from qdcc.compiler.options import DEFAULT_LEVEL, FeedForward, Reuse, Target
from qdcc.compiler.pipeline import Pipeline
from qdcc.compiler.width import TOO_WIDE
from qdcc.ir.circuit import Circuit
from qdcc.ir.diagram import Diagram
from qdcc.ir.embedding.bodies import Embedding
from qdcc.ir.embedding.weights import Weights
from qdcc.ir.gates import Gate
from qdcc.ir.readout import OverlapTest
from qdcc.ir.rewrites.rewire import rewire
from qdcc.ir.word import Word
from qdcc.lower.angles import WeightsLike, weights_for
from qdcc.lower.diagrams import lower_task, words_of
from qdcc.lower.discourses import DiscourseTask
from qdcc.lower.program import Program, Task
from qdcc.support.diagnostics import QdccError, UsageError, counted
from qdcc.support.keywords import require_choice
from qdcc.support.parallel.workers import ALONE, Workers
from qdcc.support.progress import Progress

_STEPS_FOR_A_JOB = 1_500  # with fewer, starting a process takes longer than it saves
_CHUNK = 4  # neighbours are mostly answers to one question, which share cached work


class Job:
    """A program's diagrams and the pipeline for them. Making one checks the options and the weights."""

    def __init__(
        self,
        program: Program,
        *,
        target: Target = "quantinuum",
        device: Any = None,
        weights: WeightsLike | None = None,
        random_weights: int | None = None,
        symbolic: bool = False,
        level: int = DEFAULT_LEVEL,
        test: OverlapTest = "inverse",
        reuse: Reuse = "auto",
        feed_forward: FeedForward = "auto",
        max_qubits: int | None = None,
        tasks: Iterable[str] = (),
    ) -> None:
        require_choice("target", target, Target)
        require_choice("test", test, OverlapTest)
        require_choice("reuse", reuse, Reuse)
        require_choice("feed_forward", feed_forward, FeedForward)
        if level not in range(4) or (max_qubits is not None and max_qubits < 1):
            raise UsageError("the level must be from 0 to 3, and the most qubits at least 1")
        if symbolic and (weights is not None or random_weights is not None):
            raise UsageError("symbolic angles take the place of weights, so give only one of them")
        if symbolic and target != "logical":
            raise UsageError("symbolic angles need the target `logical`: device circuits are synthesised from numbers")
        self.program = program
        self.tasks = self.program.select(tasks)
        self.diagrams: dict[tuple[str, str], Diagram] = {}
        words: dict[Word, None] = {}
        for task in self.tasks:
            lowered = lower_task(self.program, task, test)
            self.diagrams |= {(task.name, label): diagram for label, diagram in lowered.items()}
            words |= dict.fromkeys(words_of(task, lowered.values()))
        embedding = Embedding(words, None if symbolic else self._weights(words, weights, random_weights))
        self.pipeline = Pipeline(embedding, device_for(target, device), level, reuse, max_qubits, feed_forward)
        name = self.pipeline.device.name if self.pipeline.device else None
        self._options = {"target": target, "device": name, "level": level, "test": test}

    @property
    def embedding(self) -> Embedding:
        return self.pipeline.embedding

    @property
    def device(self) -> Device | None:
        return self.pipeline.device

    def stages(self, task: str, label: str) -> Iterator[tuple[str, Diagram | Circuit]]:
        """Each pass's name and result, for one score."""
        return self.pipeline.stages(self.diagrams[task, label], _described(task, label))

    def _weights(self, words: Iterable[Word], weights: WeightsLike | None, seed: int | None) -> Weights | None:
        return weights_for(self.program, words, weights, seed)

    def compile(self, progress: Progress | None = None, workers: Workers = ALONE) -> Compilation:
        device, embedding = self.pipeline.device, self.pipeline.embedding
        # Named among all the tasks, so that choosing some does not change their files' names.
        stems = file_stems((task.name, label) for task in self.program.tasks.values() for label in task.circuits)
        circuits: list[CompiledCircuit] = []
        discourses = [task for task in self.tasks if isinstance(task, DiscourseTask)]
        passing = self._pass_chances(discourses)
        steps = sum(len(diagram.steps) for diagram in self.diagrams.values())
        workers = workers.at_most(min(steps / _STEPS_FOR_A_JOB, len(self.diagrams)))
        chunk = _CHUNK if len(self.diagrams) >= 2 * _CHUNK * workers.jobs else 1
        with workers.sharing(partial(_compiled, self.pipeline, self.diagrams), chunk) as compile_each:
            for score, result in zip(self.diagrams, compile_each(self.diagrams), strict=True):
                if isinstance(result, QdccError):
                    raise self._with_advice(result, score[0])
                frame, gates, cost, baseline = result
                circuit = frame.with_gates(map(partial(tuple.__new__, Gate), gates))
                more = embedding.weights is None, passing.get(score)
                circuits.append(CompiledCircuit(*score, stems[score], circuit, device, cost, baseline, *more))
                if progress:
                    progress(len(circuits), len(self.diagrams))
        expects = {task.name: task.expects for task in self.tasks if task.expects is not None}
        scorings = {task.name: task.scoring(embedding.weights) for task in discourses}
        return Compilation(tuple(circuits), self._options, expects, tuple(embedding.parameters), scorings)

    def _with_advice(self, error: QdccError, name: str) -> QdccError:
        """If a task is too wide, and fits when it is compiled with another overlap test, the error names that test."""
        task, diagnostic = self.program.tasks[name], error.diagnostics[0]
        if diagnostic.kind != TOO_WIDE or isinstance(task, DiscourseTask) or not any(task.others.values()):
            return error
        others = [test for test in get_args(OverlapTest) if test != self._options["test"]]
        sizes = {test: size for test in others if (size := self._size_with(task, test))}
        if not sizes:
            return error
        test = min(sizes, key=sizes.__getitem__)
        qubits, _ = sizes[test]
        advice = f"`--test {test}` gives this task the same scores on {counted(qubits, 'qubit')}"
        return QdccError([replace(diagnostic, help=advice)])

    def _size_with(self, task: Task, test: OverlapTest) -> tuple[int, int] | None:
        """The qubits and the gates of the task's widest circuit under this test, or None if one does not fit."""
        try:
            circuits = [self.pipeline.run(diagram) for diagram in lower_task(self.program, task, test).values()]
        except QdccError:
            return None
        return max((len(circuit.used_qubits()), len(circuit.gates)) for circuit in circuits)

    def _pass_chances(self, tasks: list[DiscourseTask]) -> dict[tuple[str, str], float]:
        """Exact, for each circuit of a discourse that is small enough to contract.

        One that is too small for a float is rounded up, so that a run or a quote still warns that no shot will pass.
        """
        weights = self.pipeline.embedding.weights
        if not tasks or weights is None:
            return {}
        from qdcc.exact.rounding import LEAST_FLOAT
        from qdcc.exact.scores import Query, quick_chances

        queries = {
            (task.name, name): Query.of_outcomes(task.subject(name), wired, task.outcomes)
            for task in tasks
            for name, _, diagram, _, _ in task.parts
            for wired in [rewire(diagram) if self.pipeline.level else diagram]
        }
        found = zip(queries, quick_chances(list(queries.values()), weights), strict=True)
        return {score: max(float(chance), LEAST_FLOAT) for score, chance in found if chance is not None}


class JobWithoutAngles(Job):
    """It checks the options as any job does, but can run only the passes on diagrams."""

    def _weights(self, words: Iterable[Word], weights: WeightsLike | None, seed: int | None) -> None:
        return None


def _compiled(
    pipeline: Pipeline, diagrams: dict[tuple[str, str], Diagram], score: tuple[str, str]
) -> tuple[Circuit, list[tuple[Any, ...]], Cost, Baseline] | QdccError:
    """The gates come apart from their circuit as plain tuples, which cross between processes several times faster.

    An error is returned, since one that is raised would not tell which circuit of a chunk it is about.
    """
    try:
        circuit, device = pipeline.run(diagrams[score], _described(*score)), pipeline.device
    except QdccError as error:
        return error
    costs = cost_of(circuit, device), baseline_of(diagrams[score], pipeline.embedding, device)
    return replace(circuit, gates=()), list(map(tuple, circuit.gates)), *costs


def _described(task: str, label: str) -> str:
    return f"the circuit for `{label}` of the task `{task}`"
