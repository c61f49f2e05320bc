"""Ids, filters and changes, against a plain dictionary of pages."""

import random

import numpy as np
import pytest

from drollery_core.auth.permissions import can_view
from drollery_core.domain.metadata import TEXT_FIELDS, get_year_range, inherit_details
from drollery_core.index_replica.npz import read_npz, write_npz
from drollery_core.numerics.vector_encoding import encode_vector
from drollery_core.stubs.api_pb2 import ROLE_ANONYMOUS, ROLE_CURATOR, Caller
from drollery_core.stubs.features_pb2 import DescribedPicture, Description, PictureDescriptor
from drollery_core.stubs.records_pb2 import LIKENESS_SUBJECT, Details, Document
from drollery_core.stubs.search_pb2 import SearchRequest
from drollery_core.text.normalization import strip_accents
from drollery_search.domain.filter_groups import DEFAULT_KINDS
from drollery_search.index_state import SearchIndexState

MODELS = {LIKENESS_SUBJECT: "new"}
CURATOR = Caller(museum="a", role=ROLE_CURATOR)


def build_id(number):
    """Some end in zero bytes, which NumPy's strings like to drop."""
    return f"{number:02x}".ljust(24, "0")


def create_picture(picture, values, *models, **fields):
    descriptors = [
        PictureDescriptor(
            likeness=LIKENESS_SUBJECT, model=model, values=encode_vector(np.array(values))
        )
        for model in models or ["new"]
    ]
    return DescribedPicture(id=build_id(picture), descriptors=descriptors, **({"kind": 1} | fields))


def create_page(number, *pictures, document="d"):
    return Description(id=build_id(number), museum="a", document=document, pictures=pictures)


def create_random_details(rng):
    return Details(
        place=rng.choice(["", "", "Köln", "Paris"]),
        maker=rng.choice(["", "", "", "Master of KOLN"]),
        earliest=rng.choice([0, 0, -50, 1200, 1300]),
        latest=rng.choice([0, 0, 1200, 1400]),
    )


def create_random_request(rng):
    requested = [Details(place="koln"), Details(maker="ö", place="i"), create_random_details(rng)]
    return SearchRequest(
        documents=rng.sample("wxyz?", rng.choice([0, 0, 2])),
        museums=rng.sample("ab", rng.choice([0, 0, 1])),
        kinds=rng.sample(range(1, 5), rng.choice([0, 0, 2])),
        details=rng.choice([None, None, *requested, Details(earliest=1300), Details(latest=-1)]),
    )


def match_details(result, requested):
    span = get_year_range(result)
    if requested.earliest and not (span and span[1] >= requested.earliest):
        return False
    if requested.latest and not (span and span[0] <= requested.latest):
        return False
    return all(
        strip_accents(getattr(requested, name)) in strip_accents(getattr(result, name))
        for name in TEXT_FIELDS
    )


def is_allowed(picture, document, request, caller):
    return (
        can_view(caller, document)
        and document.id in (request.documents or [document.id])
        and document.museum in (request.museums or [document.museum])
        and picture.kind in (request.kinds or DEFAULT_KINDS)
        and match_details(inherit_details(picture.own_details, document.details), request.details)
    )


@pytest.mark.parametrize("seed", range(5))
def test_filters_follow_every_change_and_survive_a_snapshot(seed, tmp_path):
    rng, state, documents, pages = random.Random(seed), SearchIndexState(MODELS), {}, {}
    requests = [create_random_request(rng) for _ in range(6)]
    for step in range(60):
        number = rng.randrange(8)
        name = "wxyz"[number % 4]
        if name not in documents or rng.random() < 0.3:
            documents[name] = Document(
                id=name,
                museum="ab"[number % 2],
                published=rng.random() < 0.6,
                deleted=rng.random() < 0.1,
                details=create_random_details(rng),
            )
            state.update_documents([documents[name]])
        else:
            pictures = [
                create_picture(
                    8 * number + n,
                    [n, rng.randrange(2)],
                    kind=rng.randint(1, 4),
                    own_details=create_random_details(rng),
                )
                for n in rng.sample(range(5), rng.randrange(5))
            ]
            pages[number] = create_page(number, *pictures, document=name)
            state.apply([pages[number]])
        if step % 20 == 0:
            write_npz(tmp_path / "snapshot", state.to_arrays())
            state = SearchIndexState(MODELS)
            state.restore(read_npz(tmp_path / "snapshot"))

        picture_index = state.picture_indexes[LIKENESS_SUBJECT]
        held = [(p, documents[page.document]) for page in pages.values() for p in page.pictures]
        assert (
            len(picture_index.find_rows(map(build_id, range(64))))
            == len(picture_index)
            == len(held)
        )
        stored = picture_index.get_descriptors(picture_index.find_rows(p.id for p, _ in held))
        assert encode_vector(stored) == b"".join(p.descriptors[0].values for p, _ in held)
        for request in requests:
            caller = rng.choice([CURATOR, Caller(museum="a", role=ROLE_ANONYMOUS)])
            tagged_ids = rng.choice([None, [build_id(n) for n in range(0, 64, 2)]])
            allowed = state.build_filter_mask(picture_index, request, caller, tagged_ids)
            assert sorted(picture_index.get_picture_ids(np.flatnonzero(allowed))) == sorted(
                picture.id
                for picture, document in held
                if is_allowed(picture, document, request, caller)
                and picture.id in (tagged_ids or [picture.id])
            )
            allowed[:] = False


def test_an_unchanged_descriptor_keeps_its_row():
    state = SearchIndexState(MODELS)
    state.apply([create_page(0, create_picture(1, [1, 0]), create_picture(2, [1, 0]))])
    state.apply([create_page(0, create_picture(1, [1, 0], kind=2), create_picture(2, [0, 1]))])
    assert state.picture_indexes[LIKENESS_SUBJECT].find_rows([build_id(1), build_id(2)]) == [0, 2]


def test_a_bad_descriptor_holds_up_no_other_and_other_texts_are_no_ids():
    state = SearchIndexState(MODELS)
    state.apply(
        [
            create_page(
                0,
                create_picture(10, [1, 0]),
                create_picture(2, [np.nan, 0]),
                create_picture(3, [1]),
            )
        ]
    )
    requested = [
        "",
        "é" * 24,
        build_id(10).upper(),
        build_id(10)[:22],
        build_id(2),
        build_id(3),
        build_id(10),
    ]
    assert state.picture_indexes[LIKENESS_SUBJECT].find_rows(requested) == [0]


def test_the_former_model_serves_until_every_picture_has_the_new_one():
    state = SearchIndexState(MODELS)
    current = state.picture_indexes[LIKENESS_SUBJECT]
    state.apply([create_page(n, create_picture(n, [1, n], "old")) for n in range(3)], loading=True)
    state.apply(
        [
            create_page(0, create_picture(0, [1, 0], "old", "new")),
            create_page(9, create_picture(9, [1, 9])),
        ]
    )
    assert len(state.select_largest_index(LIKENESS_SUBJECT, build_id(0))) == 3
    assert state.select_largest_index(LIKENESS_SUBJECT, build_id(9)) is current
    state.apply([create_page(1, create_picture(1, [1, 1], "old", "new")), create_page(2)])
    assert state.select_largest_index(LIKENESS_SUBJECT, build_id(0)) is current
    assert not state.previous_indexes
