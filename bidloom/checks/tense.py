"""Tells what was done from what was only offered."""

from bidloom.checks.clauses import Clause, Stance, parse


def stance(sentence: str) -> Stance:
    """A sentence that begins with a result stays one, whatever it goes on to foresee."""
    stances = [_stance(clause) for clause in parse(sentence)]
    if stances[:1] != ["delivered"] and "offered" in stances:
        return "offered"
    return "delivered" if "delivered" in stances else "standing"


def _stance(clause: Clause) -> Stance:
    return "offered" if any(mark.verb for mark in clause.marked("intent")) else clause.stance
