"""Which corrections count as edits, and which retrainings an undo discards."""

from drollery_core.stubs import records_pb2 as pb
from drollery_core.stubs.segmentation_pb2 import Retraining
from drollery_segmentation.algorithms.types import MAX_TRAINING_EXAMPLES
from drollery_segmentation.domain.edits import compute_digest, list_edit_keys, select_training_pages
from drollery_segmentation.domain.history import truncate_history


def create_page(page_id, *, drawn_x=(), deleted_x=(), reviewed=False):
    proposal = pb.Picture(id=f"{page_id}-proposed", confirmed=True, made_by=pb.Maker(model="m"))
    drawn = [
        pb.Picture(id=f"{page_id}-{index}", box=pb.Box(x=x), confirmed=True)
        for index, x in enumerate(drawn_x)
    ]
    rejected = [pb.Region(box=pb.Box(x=x)) for x in deleted_x]
    return pb.Page(id=page_id, pictures=[proposal, *drawn], rejected=rejected, reviewed=reviewed)


def create_history(*states):
    """Return one entry for each list of edited pages."""
    history, known_keys = [], set()
    for revision, pages in enumerate(states, 1):
        keys = {key for page in pages for key in list_edit_keys(page)} - known_keys
        history.append(Retraining(digest=compute_digest(pages), edits=keys, revision=revision))
        known_keys |= keys
    return history


def list_retained_revisions(history, *pages):
    digest = compute_digest([page for page in pages if list_edit_keys(page)])
    return [entry.revision for entry in truncate_history(history, pages, digest)]


A, B, C = (create_page(name, drawn_x=[10]) for name in "abc")


def test_confirming_is_not_an_edit():
    assert not list_edit_keys(create_page("a", reviewed=True))


def test_an_undo_discards_the_retrainings_since_the_undone_edit():
    history = create_history([A], [A, B], [A, B, C])
    assert list_retained_revisions(history, A, B, create_page("c")) == [1, 2]
    assert list_retained_revisions(history, A, create_page("b"), C) == [1]
    assert list_retained_revisions(history, *map(create_page, "abc")) == []


def test_undoing_a_review_or_a_move_discards_its_retraining():
    for changed in (create_page("a", drawn_x=[10], reviewed=True), create_page("a", drawn_x=[50])):
        assert list_retained_revisions(create_history([A], [changed]), A) == [1]


def test_moving_a_drawn_region_or_removing_a_page_discards_nothing():
    history = create_history([A], [A, B])
    assert list_retained_revisions(history, create_page("a", drawn_x=[50]), B) == [1, 2]
    assert list_retained_revisions(history, A) == [1, 2]


def test_a_rare_type_of_edit_is_among_the_samples_in_any_order():
    pages = [create_page(f"page-{index}", drawn_x=[1, 2, 3]) for index in range(30)]
    pages.append(rare := create_page("rare", deleted_x=[1]))
    selected = select_training_pages(pages)
    assert len(selected) == MAX_TRAINING_EXAMPLES
    assert rare in selected
    assert select_training_pages(pages[::-1]) == selected
