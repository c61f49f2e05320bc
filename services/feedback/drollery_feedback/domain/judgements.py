"""Computes a session's judgements from its rounds, so an undo only drops a round.

Rounds keep the picture ids as they were judged, so they stay valid if a merge is undone.
"""

from collections.abc import Mapping

from drollery_core.errors import InvalidError, TooLargeError
from drollery_core.stubs.feedback_pb2 import GiveFeedbackRequest, Session

MAX_JUDGEMENTS = 10_000
"""The limit on the total over all rounds of a session."""

type MergeTargets = Mapping[str, str]
"""Maps the id of a merged picture to the id of the picture that absorbed it."""


def add_round(session: Session, merge_targets: MergeTargets, request: GiveFeedbackRequest) -> None:
    if conflicting_ids := set(request.relevant) & set(request.irrelevant):
        raise InvalidError(f"The picture {min(conflicting_ids)!r} is both relevant and irrelevant.")
    before = _compute_labels(session, merge_targets)
    excluded_ids = {*request.relevant, *request.unjudged, *before}
    negative = [*request.irrelevant, *(p for p in request.shown if p not in excluded_ids)]
    session.history.add(relevant=request.relevant, irrelevant=negative, unjudged=request.unjudged)
    if _compute_labels(session, merge_targets) == before:
        del session.history[-1]  # Idempotence: a repeated request adds no round.
    if len(list_picture_ids(session)) > MAX_JUDGEMENTS:
        raise TooLargeError(f"A session may hold {MAX_JUDGEMENTS} judgements at most.")


def drop_round(session: Session) -> None:
    if not session.history:
        raise InvalidError("This session has no round to undo.")
    del session.history[-1]


def list_picture_ids(session: Session) -> list[str]:
    return [p for r in session.history for p in (*r.relevant, *r.irrelevant, *r.unjudged)]


def aggregate_judgements(session: Session, merge_targets: MergeTargets) -> None:
    """Set the derived fields of `session`: judgements, round count and query picture."""
    labels = _compute_labels(session, merge_targets)
    session.relevant[:] = [picture for picture, positive in labels.items() if positive]
    session.irrelevant[:] = [picture for picture, positive in labels.items() if not positive]
    session.rounds = len(session.history)
    session.query.picture = merge_targets.get(session.query.picture, session.query.picture)


def _compute_labels(session: Session, merge_targets: MergeTargets) -> dict[str, bool]:
    """Map each judged picture except the query to its relevance, oldest judgement first.

    A merged picture whose parts were judged both ways in one round is relevant.
    """
    labels: dict[str, bool | None] = {}
    for feedback_round in session.history:
        for picture_ids, positive in (
            (feedback_round.unjudged, None),
            (feedback_round.irrelevant, False),
            (feedback_round.relevant, True),
        ):
            for picture in map(merge_targets.get, picture_ids, picture_ids, strict=True):
                labels.pop(picture, None)
                labels[picture] = positive
    labels.pop(merge_targets.get(session.query.picture, session.query.picture), None)
    return {picture: positive for picture, positive in labels.items() if positive is not None}
