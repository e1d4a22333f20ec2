"""Each pass alone, on whole generated programs, against the plain reference. Each must fire often."""

from collections.abc import Callable
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from qdcc.compiler.devices.quantinuum import quantinuum_device
from qdcc.compiler.passes.allocate import allocate, least_width
from qdcc.compiler.passes.chains import chains
from qdcc.compiler.passes.channels import synthesise_channels
from qdcc.compiler.passes.expand import expand
from qdcc.compiler.passes.feed_forward import feed_forward, recycle_bits
from qdcc.compiler.passes.fold import fold
from qdcc.compiler.passes.fuse import fuse
from qdcc.compiler.passes.gate_cone import gate_cone
from qdcc.compiler.passes.group import group
from qdcc.compiler.passes.narrow import narrow
from qdcc.compiler.passes.synthesise import separate, synthesise
from qdcc.compiler.passes.untangle import untangle
from qdcc.compiler.routing.blocks import pays_on_a_line, route_blocks
from qdcc.compiler.routing.graph import Graph, Site
from qdcc.compiler.routing.sabre import sabre
from qdcc.compiler.synthesis.templates import Hardware
from qdcc.ir.rewrites.cancel import cancel
from qdcc.ir.rewrites.light_cone import light_cone
from qdcc.ir.rewrites.rewire import rewire
from qdcc.testing.strategies import discourses, examples, stories
from tests.helpers import any_examples, assert_scores, job_of, overlap_tests

PROGRAMS = st.one_of(any_examples, stories(), discourses())
FIRINGS = 4 * settings().max_examples // 3  # the examples in which each pass must have done its work


def unchanged(form):
    return form


def differs(before, after):
    return before != after


def count(circuit, name):
    return sum(gate.name == name for gate in circuit.gates)


def has_fewer_gates(before, after):
    return len(after.flattened().gates) < len(before.flattened().gates)


def has_fewer_blocks(before, after):
    return count(after, "block") < count(before, "block")


def has_entanglers(before, after):
    return count(after, "rzz") + count(after, "cz") > 0


def has_resets(before, after):
    return count(after, "reset") > 0


def measures_more(before, after):
    return count(after, "measure") > count(before, "measure")


class Case(NamedTuple):
    rewrite: Callable
    fired: Callable
    """Given the pass's input and output, whether it did what it is for."""
    prepare: Callable = unchanged
    programs: st.SearchStrategy = PROGRAMS


def on_a_line(circuit):
    size = max(circuit.qubits, 2)
    return sabre(circuit, [(q, q + 1) for q in range(size - 1)], size)


def for_the_router(circuit):
    return narrow(group(gate_cone(circuit), lambda channel: pays_on_a_line(channel, "cz")))


def on_a_ring(circuit, may_reset):
    """Too small for comfort, so that the router has to swap and reuse."""
    size = max(3, least_width(circuit) + 1 if may_reset else 2 * circuit.qubits)
    couplers = {(q, (q + 1) % size): 0.01 for q in range(size)}
    routed = route_blocks(
        circuit, Graph(couplers, dict.fromkeys(range(size), Site(0.01, 0.001)), 12), size, "cz", may_reset
    )
    assume(routed)
    assert all(
        gate.qubits in couplers or gate.qubits[::-1] in couplers for gate in routed.gates if len(gate.qubits) > 1
    )
    assert may_reset or all(gate.name != "reset" for gate in routed.gates)
    return routed


LONG = st.booleans().flatmap(lambda is_any: PROGRAMS if is_any else stories(least_nouns=5, least_verbs=10))
CROWDED = stories(least_nouns=7, least_verbs=10)
DEGENERATE = examples(degenerate=True)
IONS = Hardware("rzz", feed_forward=True)

DIAGRAM_PASSES = {
    "expand": Case(unchanged, lambda before, after: len(after.steps) > 0),
    "rewire": Case(rewire, lambda before, after: len(after.wires) < len(before.wires), programs=discourses()),
    "cancel": Case(cancel, differs, programs=LONG),
    "light-cone": Case(light_cone, differs, programs=LONG),
}
CIRCUIT_PASSES = {
    "gate-cone": Case(gate_cone, has_fewer_gates, programs=LONG),
    "untangle": Case(untangle, differs, programs=DEGENERATE),
    "untangle fused": Case(untangle, differs, lambda circuit: fuse(circuit, 3), DEGENERATE),
    "fuse": Case(fuse, has_fewer_blocks, programs=LONG),
    "fuse three": Case(lambda circuit: fuse(circuit, 3), has_fewer_blocks, programs=LONG),
    "separate": Case(separate, lambda before, after: len(after.gates) > len(before.gates)),
    "narrow": Case(narrow, lambda before, after: least_width(after) < least_width(before), programs=LONG),
    "allocate": Case(allocate, has_resets, narrow),
    "allocate three": Case(lambda circuit: allocate(circuit, 3), has_resets, narrow, LONG),
    "synthesise rzz": Case(lambda circuit: synthesise(circuit, "rzz"), has_entanglers, fuse),
    "synthesise cz": Case(lambda circuit: synthesise(circuit, "cz"), has_entanglers, fuse),
    "rebase": Case(
        quantinuum_device().native,
        lambda before, after: count(after, "phased_x") > 0,
        lambda circuit: synthesise(separate(circuit), "rzz"),
    ),
    "sabre": Case(on_a_line, lambda before, after: len(after.gates) > len(before.gates), fuse, LONG),
    "group": Case(lambda circuit: group(circuit, lambda channel: any(channel.boundary.fresh)), has_fewer_blocks),
    "chains": Case(
        lambda circuit: chains(circuit, "cz"),
        lambda before, after: any(gate.body and gate.body.name == "cz" for gate in after.gates),
        gate_cone,
        stories(qubits=2),
    ),
    "channels rzz": Case(
        lambda circuit: synthesise_channels(circuit, IONS), has_entanglers, lambda circuit: fuse(circuit, 3)
    ),
    "channels cz": Case(lambda circuit: synthesise_channels(circuit, Hardware("cz")), has_entanglers, fuse),
    "feed-forward rzz": Case(feed_forward, measures_more, lambda circuit: synthesise(separate(circuit), "rzz"), LONG),
    "feed-forward cz": Case(feed_forward, measures_more, lambda circuit: synthesise(fuse(circuit), "cz"), LONG),
    "recycle bits": Case(
        recycle_bits,
        lambda before, after: len({gate.bit for gate in after.gates}) < len({gate.bit for gate in before.gates}),
        lambda circuit: allocate(narrow(feed_forward(synthesise(fuse(circuit), "cz")))),
        CROWDED,
    ),
    "fold": Case(lambda circuit: fold(circuit, IONS), lambda before, after: after.folded > 0, gate_cone, stories()),
    "route with resets": Case(lambda circuit: on_a_ring(circuit, True), has_resets, for_the_router, CROWDED),
    "route without": Case(lambda circuit: on_a_ring(circuit, False), has_entanglers, for_the_router),
}


@pytest.mark.parametrize("name", [*DIAGRAM_PASSES, *CIRCUIT_PASSES])
def test_the_pass_keeps_scores_and_fires_often(name):
    """Examples are drawn until enough have fired. The share that fire would swing too much from draw to draw."""
    case, fired = (DIAGRAM_PASSES | CIRCUIT_PASSES)[name], []

    @settings(max_examples=FIRINGS, suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much])
    @given(example=case.programs, test=overlap_tests, data=st.data())
    def keeps_scores(example, test, data):
        job = job_of(example, test=test)
        task, label = data.draw(st.sampled_from(list(job.diagrams)))
        diagram, embedding = job.diagrams[task, label], job.embedding
        before = case.prepare(diagram if name in DIAGRAM_PASSES else expand(diagram, embedding))
        after = case.rewrite(before)
        assert_scores(expand(after, embedding) if name in DIAGRAM_PASSES else after, example, task, label)
        fired.append(case.fired(before, after))
        assume(fired[-1])

    keeps_scores()
    assert sum(fired) >= FIRINGS, f"it fired in only {sum(fired)} of {len(fired)} examples"
