"""Phrase search over made-up descriptors, against a plain reading of the text."""

from itertools import islice, pairwise

import numpy as np
import pytest

from drollery_core.index_replica.npz import read_npz, write_npz
from drollery_core.stubs.api_pb2 import ROLE_ANONYMOUS, ROLE_SERVICE, Caller
from drollery_core.stubs.glyphs_pb2 import GLYPH_DESCRIPTOR_LEARNED, CutPage, CutTerms
from drollery_core.stubs.records_pb2 import WRITING_HORIZONTAL_LR, WRITING_VERTICAL_RL, Document
from drollery_glyphs import presenters
from drollery_glyphs.algorithms import sequence_search
from drollery_glyphs.algorithms.relevance_feedback import refine_query
from drollery_glyphs.domain.serialization import DESCRIPTORS, MODEL, quantize_descriptors
from drollery_glyphs.index_state import GlyphIndexState

KIND, WRITING = GLYPH_DESCRIPTOR_LEARNED, WRITING_VERTICAL_RL
SERVICE = Caller(role=ROLE_SERVICE)
SHAPES = np.random.default_rng(0).normal(size=(128, DESCRIPTORS[KIND].size))
HEIGHTS = {"'": 50, "#": 200}
"""Half of a glyph, and two glyphs cut as one."""


def create_descriptors(text, noise=0.3):
    rows = SHAPES[list(map(ord, text))]
    rows = rows + np.random.default_rng(list(map(ord, text[:50]))).normal(0, noise, rows.shape)
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def create_column(text):
    heights = np.array([HEIGHTS.get(letter, 100) for letter in text])
    tops = heights.cumsum() - heights
    return np.array([(0, y, 100, height) for y, height in zip(tops, heights, strict=True)], "<i4")


def create_page(name, text, document="d", version=1, model=MODEL):
    return CutPage(
        id=name,
        document=document,
        version=version,
        terms=CutTerms(writing=WRITING, model=model),
        boxes=create_column(text).tobytes(),
        descriptors=[
            quantize_descriptors(create_descriptors(text)[:, : d.size]).tobytes()
            for d in DESCRIPTORS.values()
        ],
    )


def create_state(**pages):
    state = GlyphIndexState()
    state.apply(create_page(name, text) for name, text in pages.items())
    state.locations.link_pages(list(pages))
    return state


def search_phrase(state, text, tolerance=5, caller=SERVICE, documents=(), **fields):
    query = sequence_search.PhraseQuery(
        create_descriptors(text, 0), create_column(text), 0.35, **fields
    )
    allowed = state.build_page_mask(caller, documents, WRITING)
    actual = sequence_search.find_matches(
        state.locations, state.indexes[KIND], query, allowed, 50, tolerance
    )
    return [
        presenters.resolve_match(state.locations, query, sequence)
        for sequence in islice(actual, 50)
    ]


def list_starts(matches):
    return [(match.glyphs[0].page, match.glyphs[0].box.y // 100) for match in matches]


def test_the_order_of_glyphs_matters_and_runs_on_across_pages():
    state = create_state(p="baxaby", q="zza", r="bqa")
    assert sorted(list_starts(search_phrase(state, "ab"))) == [("p", 3), ("q", 2)]
    state.locations.link_pages(["r", "p", "q"])
    assert sorted(list_starts(search_phrase(state, "ab"))) == [("p", 3), ("r", 2)]
    assert [state.locations.get_page(page).first_number for page in "rpq"] == [1, 4, 10]


def test_a_phrase_never_runs_from_one_book_into_the_next():
    state = create_state(p="xxabc")
    state.apply([create_page("q", "dxx", "another")])
    state.locations.link_pages(["q"])
    assert search_phrase(state, "abcd") == []


@pytest.mark.parametrize("cut", ["''bcd", "a''cd", "abc''", "#cd", "a#d", "ab#", "zbcd", "abzd"])
def test_one_badly_cut_glyph_is_forgiven_but_ranks_lower(cut):
    exact, forgiven = search_phrase(create_state(p=f"xy{cut}yx", q="xabcdx"), "abcd")
    assert list_starts([exact]) == [("q", 1)]
    assert [glyph.box for glyph in forgiven.glyphs] == [
        (0, y, 100, 100) for y in (200, 300, 400, 500)
    ]


@pytest.mark.parametrize("other", ["azzd", "abzzd", "azd", "dcba"])
def test_another_phrase_is_not_taken_for_a_bad_cut(other):
    assert search_phrase(create_state(p=f"xy{other}yx"), "abcd", 4) == []


def test_hits_share_no_glyph_with_each_other_or_the_query():
    actual = search_phrase(create_state(p="aaaaaaa"), "aa", query_rows=[1, 2])
    boxes = [glyph.box.y for match in actual for glyph in match.glyphs]
    assert len(set(boxes)) == len(boxes) == 4
    assert min(boxes) >= 200


def test_a_higher_tolerance_only_adds_hits_at_the_end():
    state = create_state(p="".join(np.random.default_rng(1).choice(list("abcd'#"), 300)))
    lists = [search_phrase(state, "abca", tolerance) for tolerance in range(11)]
    assert all(a == b[: len(a)] for a, b in pairwise(lists))
    assert len(lists[0]) < len(lists[5]) < len(lists[10])


def test_only_the_latest_version_by_the_present_model_is_found():
    state = create_state(p="ab", q="ab")
    state.apply([create_page("p", "xab", version=3), create_page("p", "xxab", version=2)])
    state.apply([create_page("q", "ab", version=2, model="former")])
    assert list_starts(search_phrase(state, "ab")) == [("p", 1)]
    assert not state.build_page_mask(SERVICE, (), WRITING_HORIZONTAL_LR).any()


def test_a_document_is_private_until_it_is_known_to_be_published():
    state, anyone = create_state(p="ab"), Caller(role=ROLE_ANONYMOUS)
    assert search_phrase(state, "ab", caller=anyone) == []
    state.update_documents([Document(id="d", writing=WRITING, published=True)])
    assert search_phrase(state, "ab", caller=anyone)
    assert search_phrase(state, "ab", caller=anyone, documents=["another"]) == []


def test_marks_move_only_the_glyphs_that_differ():
    query, irrelevant, relevant_rows = (
        create_descriptors("ab", 0),
        create_descriptors("az", 0),
        create_descriptors("ab", 1),
    )
    moved = refine_query(query, np.zeros((0, *query.shape)), irrelevant[None])
    assert moved[0] == pytest.approx(query[0], abs=1e-6)
    assert moved[1] @ irrelevant[1] < query[1] @ irrelevant[1] - 0.1
    moved = refine_query(query, relevant_rows[None], np.zeros((1, *query.shape)))
    assert ((moved * relevant_rows).sum(axis=1) > (query * relevant_rows).sum(axis=1)).all()


async def test_cells_and_snapshots_give_the_hits_of_an_exact_search(tmp_path):
    draw = np.random.default_rng(2)
    texts = {f"p{n}": "".join(map(chr, draw.integers(97, 115, 1000))) for n in range(31)}
    state = create_state(**texts, split="x''BCDx", merged="x#CDx")
    queries = ["a", "ab", "abc", "ABCD"]
    exact = [list_starts(search_phrase(state, text)) for text in queries]
    assert sorted(exact[-1]) == [("merged", 1), ("split", 1)]
    await state.train()
    assert state.indexes[KIND].cells
    write_npz(tmp_path / "snapshot", state.to_arrays())
    from_arrays = GlyphIndexState()
    from_arrays.restore(read_npz(tmp_path / "snapshot"))
    from_arrays.update_documents([Document(id="d", writing=WRITING)])
    for target in (state, from_arrays):
        assert [list_starts(search_phrase(target, text)) for text in queries] == exact
        target.apply([create_page("new", "xWXYZ")])
        assert list_starts(search_phrase(target, "WXYZ")) == [("new", 1)]
