import pytest
from playwright.async_api import expect

from tests.browser.screens import PHONE, check_screen

pytestmark = pytest.mark.networks


def get_book_link(tab, sample):
    return tab.locator(f'a[href="#/documents/{sample.document}"]')


def get_link_selector(picture):
    return f'a[href="#/pictures/{picture}"]'


def get_hit_button(tab, picture):
    return tab.locator(f'.picture-card:has(> a[href^="#/pictures/{picture}"]) > button')


async def get_ranking(tab):
    hits = tab.get_by_role("list", name="Pictures like this")
    await expect(hits).to_have_attribute("aria-busy", "false")
    links = hits.get_by_role("link", name="Find those like it")
    return await links.evaluate_all("links => links.map(link => link.hash.split(/[/?]/)[2])")


async def refine_ranking(tab):
    async with tab.expect_response("**/feedback") as feedback:
        await tab.get_by_role("button", name="Refine", exact=True).click()
    session = await (await feedback.value).json()
    await expect(tab.get_by_role("button", name="Refine", exact=True)).to_be_disabled()
    return session


async def open_page_of(tab, sample, picture):
    page = next(page for page in sample.pages if any(p.id == picture for p in page.pictures))
    await get_book_link(tab, sample).click()
    await tab.get_by_role("link", name=f"Page {page.label},").click()
    await expect(tab.get_by_role("link", name="find those like it")).to_have_count(
        len(page.pictures)
    )


async def test_a_curator_picks_marks_refines_tags_and_undoes(open_tab, sample, similar_ids):
    query, *others = similar_ids
    # Tall, because a grid holds only the rows near the window.
    tab = await open_tab(
        sample.curator.create_sign_in_link(), viewport={"width": 1280, "height": 2400}
    )
    await open_page_of(tab, sample, query)
    await tab.locator(get_link_selector(query)).click()
    assert (await get_ranking(tab))[0] in others

    # Style is blind to the motif, so it leaves feedback something to improve.
    await tab.get_by_role("link", name="Style").click()
    await expect(tab.get_by_role("link", name="Style")).to_have_attribute("aria-current", "true")
    before = await get_ranking(tab)
    for picture in others:
        await get_hit_button(tab, picture).click()
    session = await refine_ranking(tab)
    after = await get_ranking(tab)
    assert after == [found["picture"]["id"] for found in session["hits"]]
    assert sum(map(after.index, others)) < sum(map(before.index, others))

    await tab.get_by_label("Tag name").fill("<b>browser</b>")
    await tab.get_by_role("button", name=f"Tag all {len(similar_ids)}").click()
    await expect(
        tab.get_by_text(f"{len(similar_ids)} pictures with “<b>browser</b>”")
    ).to_be_visible()
    tagged = sample.curator.request_json("GET", "/pictures", tags="<b>browser</b>")["pictures"]
    assert {picture["id"] for picture in tagged} == set(similar_ids)

    await check_screen(tab, "tagged")
    await tab.get_by_role("button", name="Undo").click()
    await expect(tab.get_by_text("Undone.")).to_be_visible()
    await expect(tab.get_by_text("<b>browser</b>")).to_have_count(0)
    assert sample.curator.request_json("GET", "/pictures", tags="<b>browser</b>")["pictures"] == []


async def test_only_skipped_hits_count_as_wrong_and_marks_outlast_a_reload(
    open_tab, sample, similar_ids
):
    tab = await open_tab(sample.curator.create_sign_in_link())
    await open_page_of(tab, sample, similar_ids[0])
    await tab.locator(get_link_selector(similar_ids[0])).press("Enter")
    first = await get_ranking(tab)
    await get_hit_button(tab, first[1]).click()
    await get_hit_button(tab, first[3]).click(modifiers=["Shift"])
    await expect(get_hit_button(tab, first[0])).to_have_attribute("data-wrong", "true")

    await tab.reload()
    session = await refine_ranking(tab)
    assert (session["relevant"], session["irrelevant"]) == (first[1:4], first[:1])

    await tab.get_by_role("button", name="start again").click()
    await expect(tab.get_by_text("None marked")).to_be_visible()
    assert await get_ranking(tab) == first


async def test_a_picture_is_tagged_on_a_phone(open_tab, sample, similar_ids):
    tab = await open_tab(sample.curator.create_sign_in_link(), **PHONE)
    await get_book_link(tab, sample).tap()
    await tab.get_by_role("link", name="Pictures", exact=True).tap()
    await tab.locator(get_link_selector(similar_ids[0])).tap()
    await tab.get_by_label("Tag name").fill("by phone")
    await tab.get_by_role("button", name="Tag this picture").tap()
    await tab.get_by_text("Tags and notes").tap()
    await tab.get_by_role("link", name="by phone").wait_for()
    assert await tab.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    await tab.get_by_role("link", name="by phone").tap()
    tagged = tab.get_by_role("list", name="by phone")
    await expect(tagged.get_by_role("listitem")).to_have_count(1)
    await expect(tagged.locator(get_link_selector(similar_ids[0]))).to_be_visible()
