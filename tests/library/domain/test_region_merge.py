from hypothesis import given, settings
from hypothesis import strategies as st

from drollery_core.imaging.boxes import compute_iou
from drollery_core.stubs import records_pb2 as pb
from drollery_library.domain import corrections
from drollery_library.domain.region_merge import apply_predictions

sides = st.integers(1, 60)
boxes = st.builds(pb.Box, x=sides, y=sides, width=sides, height=sides)
kinds = st.sampled_from([pb.REGION_KIND_PICTURE, pb.REGION_KIND_INITIAL, pb.REGION_KIND_ORNAMENT])
regions = st.builds(pb.Region, kind=kinds, box=boxes)


@settings(derandomize=True, deadline=None)
@given(st.lists(regions, min_size=3, max_size=6), st.lists(regions, max_size=6))
def test_a_rerun_preserves_edits_and_restores_no_deleted_region(first, second):
    page = pb.Page(width=200, height=200)
    apply_predictions(page, first, "old")
    page.pictures[0].confirmed = page.pictures[1].kept = True
    confirmed, kept, deleted = pb.Page(pictures=page.pictures[:3]).pictures
    corrections.delete_pictures(page, [deleted.id])
    unpinned = [
        (picture.kind, picture.box) for picture in pb.Page(pictures=page.pictures[2:]).pictures
    ]

    apply_predictions(page, [*first, *second], "new")

    others = [picture for picture in page.pictures if picture not in (confirmed, kept)]
    assert len(page.pictures) == len(others) + 2
    assert all(shape in [(picture.kind, picture.box) for picture in others] for shape in unpinned)
    for picture in others:
        if all(compute_iou(picture.box, box) < 0.95 for _, box in unpinned):
            assert all(compute_iou(picture.box, p.box) < 0.3 for p in (confirmed, kept, deleted))


def create_region(kind, size):
    return pb.Region(kind=kind, box=pb.Box(width=size, height=size), confidence=0.9)


def test_deleting_a_border_does_not_remove_the_picture_in_it():
    page = pb.Page()
    both = [create_region(pb.REGION_KIND_ORNAMENT, 100), create_region(pb.REGION_KIND_PICTURE, 80)]
    apply_predictions(page, both, "old")
    border, picture = pb.Page(pictures=page.pictures).pictures
    corrections.delete_pictures(page, [border.id])

    apply_predictions(page, both, "new")

    assert list(page.pictures) == [picture]


def test_a_picture_that_one_rerun_dropped_returns_with_its_id():
    page, regions = pb.Page(), [create_region(pb.REGION_KIND_PICTURE, 80)]
    apply_predictions(page, regions, "old")
    (expected,) = pb.Page(pictures=page.pictures).pictures

    apply_predictions(page, [], "new")
    apply_predictions(page, regions, "newer")

    assert list(page.pictures) == [expected]
    assert not page.superseded


def test_a_picture_that_is_found_again_keeps_its_id():
    def create_shifted_region(x):
        return pb.Region(kind=pb.REGION_KIND_PICTURE, box=pb.Box(x=x, width=50, height=50))

    page = pb.Page()
    apply_predictions(page, [create_shifted_region(0), create_shifted_region(100)], "old")
    near, far = (picture.id for picture in page.pictures)

    apply_predictions(page, [create_shifted_region(5), create_shifted_region(300)], "new")

    assert (page.pictures[0].id, page.pictures[0].box.x) == (near, 5)
    assert page.pictures[1].id != far


def test_a_proposal_that_a_rerun_resizes_keeps_its_id():
    page = pb.Page()
    apply_predictions(page, [create_region(pb.REGION_KIND_PICTURE, 100)], "old")
    picture_id = page.pictures[0].id

    apply_predictions(page, [create_region(pb.REGION_KIND_PICTURE, 40)], "new")

    assert [(picture.id, picture.box.width) for picture in page.pictures] == [(picture_id, 40)]
