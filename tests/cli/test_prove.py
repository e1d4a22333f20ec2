import json

import pytest

from tests.helpers import run_command

AMBIGUOUS = r"n/n, n, n\n -> n"


def test_the_readings_and_a_proof(capsys):
    assert run_command(capsys, "prove", r"n, n\s ⊢ s") == (
        0,
        "n, n\\s -> s has 1 reading\n"
        "  1: n 1.1-2.1, s 2.2-goal.1\n\n"
        "Proof of reading 1\n"
        "1. n -> n        I\n"
        "2. s -> s        I\n"
        "3. n, n\\s -> s   \\L 1, 2\n",
        "",
    )


def test_another_reading_has_another_proof(capsys):
    first, second = (run_command(capsys, "prove", AMBIGUOUS, "--reading", number)[1] for number in (1, 2))
    assert {"n/n, n -> n" in first, "n/n, n -> n" in second} == {True, False}
    assert "has more than 1 reading" in run_command(capsys, "prove", AMBIGUOUS, "--most", 1)[1]


def test_json(capsys):
    document = json.loads(run_command(capsys, "prove", "-> a/a", "--json")[1])
    steps = [{"sequent": "a -> a", "rule": "I", "premises": []}, {"sequent": "-> a/a", "rule": "/R", "premises": [1]}]
    links = [{"atom": "a", "from": "goal.2", "to": "goal.1"}]
    assert document == {"sequent": "-> a/a", "readings": [{"links": links, "proof": steps}], "more": False}


def test_names_stay_text_in_latex(capsys):
    name = '"$x_1 -> {y}^ 5% & !@"'
    status, out, _ = run_command(capsys, "prove", f"@{name} -> {name}", "--format", "latex")
    shown = r"\mbox{\itshape \$x\_1 -\textgreater{} \{y\}\textasciicircum{} 5\% \& !@}"
    assert status == 0
    assert [line for line in out.splitlines() if not line.startswith("% ")] == [
        r"\begin{prooftree}",
        r"\AxiomC{}",
        rf"\RightLabel{{$\mathit{{I}}$}}\UnaryInfC{{${shown} \longrightarrow {shown}$}}",
        rf"\RightLabel{{$\nabla _L$}}\UnaryInfC{{$\nabla {shown} \longrightarrow {shown}$}}",
        r"\end{prooftree}",
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["n, n -> n"], 1, "is left over"),
        (["!a -> a*a", "--k0", 1], 1, "1 `a` missing"),
        (["-> a/a", "--nonempty"], 1, "has no proof"),
        ([AMBIGUOUS, "--budget", 2], 1, "raise `--budget`"),
        (["n, (n -> s"], 1, "<sequent>:1:"),
        ([AMBIGUOUS, "--reading", 3], 2, "has 2 readings"),
        ([AMBIGUOUS, "--k0", 1000], 2, "at most"),
    ],
)
def test_faults(capsys, arguments, status, message):
    code, out, err = run_command(capsys, "prove", *arguments)
    assert (code, out) == (status, "")
    assert message in err
