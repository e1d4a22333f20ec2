"""What there is to learn: the training and validation examples, and the angles that are given."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from unicodedata import normalize

from qdcc.ir.embedding.neutral import neutral_angles
from qdcc.ir.embedding.roles import is_salience
from qdcc.ir.embedding.weights import MOST_KEYS, Unseen, Weights, record_of, stand_in_key
from qdcc.ir.word import SALIENCE, Word
from qdcc.learn import messages
from qdcc.learn.examples import Example, examples_of, hold_out, words_of
from qdcc.learn.loss import Floats, Indices, Quality
from qdcc.learn.objective import Dataset, Objective, Sampled, Sampler
from qdcc.learn.options import HOLDOUT, TrainOptions
from qdcc.learn.schedule import Schedule, Settings
from qdcc.learn.unseen import policy_warnings, stand_ins_for, usual_policy
from qdcc.lower.angles import as_weights
from qdcc.lower.discourses import DiscourseTask
from qdcc.lower.program import Program
from qdcc.support import limits
from qdcc.support.diagnostics import Diagnostic, QdccError, UsageError, did_you_mean, listed
from qdcc.support.keywords import require_choice

_FEWEST_HELD = 5  # with fewer, the choice among so many candidates would go to luck
_ENDINGS = rf"(\.\d+)?/\d+|:.+|{SALIENCE}"  # what a key adds to a name


@dataclass(frozen=True)
class Problem:
    training: Dataset
    validation: Dataset
    settings: Settings
    schedule: Schedule
    given: Weights
    """The starting angles, with the policy for unseen words that was asked for."""
    frozen: tuple[str, ...]
    unseen: Unseen
    stand_ins: Mapping[str, Sequence[float]]
    idle: Mapping[str, Sequence[float]]
    """Neutral angles for the words that no training score depends on, which would otherwise stay random."""
    spares_words: bool
    """Whether every word of the training file was sure to stay in training."""
    warnings: tuple[Diagnostic, ...]

    def weights(self, angles: Floats) -> Weights:
        """Given words that training does not use pass through."""
        trained = self.given.updated(self.training.weights(angles))
        return replace(trained, words={**trained.words, **self.idle}, unseen=self.unseen, stand_ins=self.stand_ins)

    def quality(self, angles: Floats, seed: int) -> Quality:
        """How training's angles do on the validation tasks, whose unseen words get what `qdcc eval` would give them."""
        if self._has_typical_words:
            return self.validation.quality(self.validation.angles(self.weights(angles)), seed)
        others, ours, theirs = self._transfer
        vector = others.copy()
        vector[theirs] = angles[ours]
        return self.validation.quality(vector, seed)

    @cached_property
    def _has_typical_words(self) -> bool:
        """Whether some unseen word's angles follow those that are being trained."""
        known = self.training.slices.keys() | self.given.words.keys()
        unseen = (word for word in self.validation.words if word.key not in known and not is_salience(word))
        return self.unseen == "typical" and any(stand_in_key(word) not in self.stand_ins for word in unseen)

    @cached_property
    def _transfer(self) -> tuple[Floats, Indices, Indices]:
        """Validation's angles for the words that training lacks, and the places of the others in both vectors."""
        shared = [key for key in self.validation.slices if key in self.training.slices and key not in self.idle]
        others = self.validation.angles(self.weights(self.training.random_angles(0)))
        return others, self.training.places(shared), self.validation.places(shared)


def problem_of(
    program: Program,
    validate: Program | None,
    options: TrainOptions,
    spare_words: bool = False,
    sampler: Sampler | None = None,
) -> Problem:
    """Check everything that can be wrong with the input, and only then plan the costly scoring.

    Held-out tasks may take words away from training, unless `spare_words` or unseen words are an error.
    """
    settings, holdout, unseen = Settings.of(options), options.get("holdout"), options.get("unseen")
    require_choice("unseen", unseen or "error", Unseen)
    given = Weights({}) if (init := options.get("init")) is None else as_weights(init)
    if holdout is not None and (validate or not 0 <= holdout < 1):
        raise UsageError("the share to hold out must be at least 0 and below 1, and cannot go with a validation file")
    given = replace(given, unseen=unseen or given.unseen)
    policy = usual_policy(program) if unseen is None and given.unseen == "error" else given.unseen
    spare_words = spare_words or policy == "error" or validate is not None
    training = examples_of(program)
    if validate:
        validation = examples_of(validate)
    else:
        usual = HOLDOUT if HOLDOUT * len(training) >= _FEWEST_HELD else 0
        training, validation = hold_out(training, usual if holdout is None else holdout, settings.seed, spare_words)
    words, checked = words_of(training), words_of(validation)
    given.check({word.key: word for word in (*checked, *words) if word.key in given.words}.values(), program.model)
    if validate:
        _require_same_topics(program, training, validate, validation)
        _require_same_words(program, words, validate, checked, given, policy)
    frozen = _frozen(program, words, [] if validate else checked, options.get("freeze", ()), given)
    schedule = settings.schedule(len(training), all(isinstance(example.task, DiscourseTask) for example in training))
    restarts, angles = schedule.stages[0].restarts, sum(word.template.angles for word in words)
    if restarts * angles > limits.RESTART_ANGLES:
        raise messages.TOO_MANY_ANGLES.error(restarts=restarts, angles=angles, limit=limits.RESTART_ANGLES)

    stand_ins = stand_ins_for(program, [*checked, *words], given, policy, schedule.stages[0].is_tied)
    reached = {word for example in training for word in example.reached}
    idle = {w.key: neutral_angles(w).angles for w in words if w not in reached and w.key not in given.words}
    warnings = [] if validation else [messages.NO_VALIDATION.at(None, file=program.name)]
    if idle:
        warnings.append(messages.OUT_OF_REACH.at(None, keys=listed(idle)))

    def scored(owner: Program, examples: Sequence[Example]) -> Dataset:
        return Sampled(examples, owner, sampler) if sampler and settings.shots else Objective(examples, owner.model)

    trained = scored(program, training)
    return Problem(
        training=trained,
        validation=scored(validate or program, validation) if validation else trained,
        settings=settings,
        schedule=schedule,
        given=given,
        frozen=frozen,
        unseen=policy,
        stand_ins=stand_ins.angles,
        idle=idle,
        spares_words=spare_words,
        warnings=(*warnings, *stand_ins.warnings, *policy_warnings(program, policy)),
    )


def _require_same_words(
    program: Program, words: Sequence[Word], validate: Program, checked: Sequence[Word], given: Weights, policy: Unseen
) -> None:
    """Words belong to their program, so the two files' are matched by key."""
    names = {"file": validate.name, "training": program.name}
    if clash := validate.model.clash(program.model):
        raise messages.OTHER_MODEL.error(None, hint="", theirs=clash[0], ours=clash[1], **names)
    ours = {word.key: record_of(word) for word in words}
    faults = [
        messages.OTHER_MODEL.at(None, theirs=f"`{word.key}` as {record_of(word)}", ours=ours[word.key], **names)
        for word in checked
        if word.key in ours and ours[word.key] != record_of(word)
    ]
    known = ours.keys() | given.words.keys()
    missing = [word.key for word in checked if word.key not in known and not is_salience(word)]
    if missing and policy == "error":
        faults.append(messages.UNSEEN_WORDS.at(None, keys=listed(missing, MOST_KEYS), **names))
    if faults:
        raise QdccError(faults)


def _require_same_topics(
    program: Program, training: Sequence[Example], validate: Program, validation: Sequence[Example]
) -> None:
    """A topic is only the name of an outcome, so another list would mark right answers wrong."""
    ours, theirs = (
        {example.task.labels for example in examples if example.task.kind in ("discourse", "bag")}
        for examples in (training, validation)
    )
    if ours and theirs and ours.isdisjoint(theirs):
        names = {"file": validate.name, "training": program.name}
        raise messages.OTHER_TOPICS.error(None, hint="", theirs=listed(min(theirs)), ours=listed(min(ours)), **names)


def _frozen(
    program: Program, words: Sequence[Word], held: Sequence[Word], names: Iterable[str], given: Weights
) -> tuple[str, ...]:
    """A name is a key, or the name of a box, a frame or a typed word for all of its keys."""
    trained = {word.key for word in words}
    keys = sorted(trained.union(word.key for word in held))
    frozen: set[str] = set()
    for name in (normalize("NFC", name) for name in ([names] if isinstance(names, str) else names)):
        if not (named := [key for key in keys if re.fullmatch(rf"{re.escape(name)}({_ENDINGS})?", key)]):
            hint = did_you_mean(name, keys)
            raise messages.UNKNOWN_FROZEN.error(file=program.name, name=name, known=listed(keys), hint=hint)
        frozen.update(named)
    if bare := sorted(frozen - given.words.keys()):
        raise messages.FROZEN_WITHOUT_ANGLES.error(keys=listed(bare))
    if frozen >= trained:
        cause = "every word is frozen" if trained else "no word's circuit has a `?`"
        raise messages.NOTHING_TO_TRAIN.error(file=program.name, cause=cause)
    return tuple(sorted(frozen & trained))
