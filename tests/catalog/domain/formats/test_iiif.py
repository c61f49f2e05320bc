"""Institutions' manifests and collections."""

import json
import zlib

import pytest

from drollery_catalog.domain.formats import registry
from drollery_core.proto.serialization import message_to_dict
from drollery_core.stubs.imports_pb2 import ITEM_KIND_LIST, ITEM_KIND_MANIFEST, ImportPlan

PUBLIC_DOMAIN = "https://creativecommons.org/publicdomain/mark/1.0/"
MANIFESTS = {
    # The start of the title, the pages, the earliest year, and the first letter of the direction.
    "iiif2/art-institute-chicago": ("A Sunday on La Grande Jatte", 2, 0, ""),
    "iiif2/berlin-sbb": ("Kurtze Nachricht", 17, 1747, "l"),
    "iiif2/biblissima-gallica": ("Paris, BnF, MSS Français 5", 502, 1301, ""),
    "iiif2/bodleian-rtl": ("CBL MS. 1407", 149, 0, "r"),
    "iiif2/british-library": ("Anzac bulletin", 20, 1917, "l"),
    "iiif2/dlcs-choice": ("Codex Xolotl", 19, 0, ""),
    "iiif2/edinburgh-scroll-ttb": ("Mahabharata Scroll", 41, 0, "t"),
    "iiif2/europeana": ("Uusi Aura", 2, 1909, ""),
    "iiif2/ghent": ("Zoo stemt men", 1, 0, "l"),
    "iiif2/harvard-art-museums": ("Self-Portrait", 6, 1888, ""),
    "iiif2/heidelberg": ("(Tafelband 1)", 51, 1858, "l"),
    "iiif2/leiden": ("Nieuwe afteekening", 1, 1723, ""),
    "iiif2/library-of-congress": ("Sanborn Fire Insurance Map", 69, 1889, "l"),
    "iiif2/villanova": ("Letter, To: Ellie", 2, 1882, "l"),
    "iiif2/wales-bilingual": ("Yr ardd", 12, 1864, "l"),
    "iiif2/wdl-illustrations-of-china": ("Illustrations of China", 76, 1873, "l"),
    "iiif2/wellcome-herbal": ("Herbal", 318, 1233, ""),
    "iiif3/codex-xolotl-choice": ("Codex Xolotl", 17, 0, "l"),
    "iiif3/converted-nijl-rtl": ("唐糸草紙", 50, 0, "r"),
    "iiif3/converted-tokyo-taisho-rtl": ("大正新脩大藏經", 1, 0, "r"),
    "iiif3/ldmax-rtl": ("De familie van Grenthe", 6, 1938, "r"),
    "iiif3/ncsu": ("Alternate plan #1", 1, 0, ""),
    "iiif3/northwestern": ("Use of property", 1, 1923, ""),
    "iiif3/polona": ("Pharus-Plan von Königsberg", 9, 1938, ""),
    "iiif3/riksarkivet": ("Lantmäteristyrelsen", 1, 1696, "l"),
    "iiif3/v-and-a": ("Cunard Line", 1, 1920, ""),
    "iiif3/wellcome": ("[Report 1960]", 10, 1960, ""),
    "iiif3-cookbook/0001-mvm-image": ("Single Image Example", 1, 0, ""),
    "iiif3-cookbook/0004-canvas-size": ("Still image from an opera", 1, 0, ""),
    "iiif3-cookbook/0006-text-language": ("Whistler's Mother", 1, 0, ""),
    "iiif3-cookbook/0010-book-2-viewing-direction-manifest-rtl": ("Book with Right", 5, 0, "r"),
    "iiif3-cookbook/0010-book-2-viewing-direction-manifest-ttb": ("Diary with Top", 4, 0, "t"),
    "iiif3-cookbook/0021-tagging": ("Picture of Göttingen", 1, 0, ""),
    "iiif3-cookbook/0033-choice": ("John Dee", 1, 0, ""),
    "iiif3-cookbook/0261-non-rectangular-commenting": ("Picture of Göttingen", 1, 0, ""),
    "iiif3-cookbook/0283-missing-image": ("Ethiopic Ms 10", 4, 0, ""),
    "iiif3-cookbook/0299-region": ("Berliner Tageblatt", 1, 0, ""),
}
COLLECTIONS = {
    # The manifests, and the further lists.
    "iiif2/collection-bsb-paged-page": (250, 1),
    "iiif2/collection-bsb-paged-top": (0, 1),
    "iiif2/collection-scotland": (20, 0),
    "iiif2/collection-wales": (130, 0),
    "iiif3/collection-wellcome": (4, 0),
    "iiif3-cookbook/0032-collection-collection": (2, 0),
}


@pytest.fixture
def parse_manifest(parse_file):
    return lambda name: parse_file(f"{name}.json").records[0]


def parse_canvases(*canvases):
    manifest = json.dumps({"sequences": [{"canvases": canvases}]})
    return registry.parse_catalogue(
        manifest.encode(), "http://library.test/m", ImportPlan()
    ).records[0]


def group_by_language(wordings):
    return {wording.language: wording.text for wording in wordings}


@pytest.mark.parametrize("name", MANIFESTS)
def test_a_manifest_gives_its_title_pages_date_and_direction(parse_manifest, interchange, name):
    record, (title, pages, year, direction) = parse_manifest(name), MANIFESTS[name]

    assert record.title.startswith(title)
    assert len({image.identifier for image in record.images}) == pages
    assert sum(not (image.url or image.service) for image in record.images) == ("missing" in name)
    assert record.details.earliest == year
    assert message_to_dict(record).get("direction", "")[:1] == direction
    assert zlib.decompress(record.original) == (interchange / f"{name}.json").read_bytes()


@pytest.mark.parametrize("name", COLLECTIONS)
def test_a_collection_gives_its_manifests_and_its_next_page(parse_file, name):
    kinds = [link.kind for link in parse_file(f"{name}.json").links]

    assert (kinds.count(ITEM_KIND_MANIFEST), kinds.count(ITEM_KIND_LIST)) == COLLECTIONS[name]


def test_labels_rights_and_attribution_keep_all_their_languages(parse_manifest):
    swedish, welsh = parse_manifest("iiif3/riksarkivet"), parse_manifest("iiif2/wales-bilingual")

    assert group_by_language(swedish.images[0].labels) == {"sv": "Bild 1", "en": "Image 1"}
    credit = {"sv": "Riksarkivet", "en": "National Archives of Sweden"}
    assert group_by_language(swedish.entry.attribution) == credit
    assert group_by_language(welsh.entry.lines[0].label) == {"en": "Title", "cy-GB": "Teitl"}
    assert swedish.entry.rights == welsh.entry.rights == PUBLIC_DOMAIN
    assert parse_manifest("iiif2/berlin-sbb").entry.rights == "Public Domain Mark 1.0"
    titles = group_by_language(parse_manifest("iiif3-cookbook/0006-text-language").entry.titles)
    assert titles == {"en": "Whistler's Mother", "fr": "La Mère de Whistler"}


def test_metadata_fills_the_details(parse_manifest):
    assert message_to_dict(parse_manifest("iiif3/v-and-a").details) == {
        "shelfmark": "E.1829-2004",
        "earliest": 1920,
        "latest": 1920,
        "place": "Nottingham (printed)",
        "medium": "chromolithograph",
    }
    china = parse_manifest("iiif2/wdl-illustrations-of-china").details
    assert (china.place, china.maker) == ("London", "Thomson, John, 1837-1921")


def test_a_choice_gives_its_default(parse_manifest):
    assert parse_manifest("iiif3-cookbook/0033-choice").images[0].service.endswith("dee-natural")
    assert parse_manifest("iiif2/dlcs-choice").images[0].service.endswith("X.010r_VIS")


@pytest.mark.parametrize(
    "body",
    [
        {"@id": "/p.jpg#xywh=1,2,30,40"},
        {"@id": "/p/1,2,30,40/full/0/default.jpg", "service": {"@id": "/p"}},
        {"@type": "oa:SpecificResource", "full": "/p.jpg", "selector": {"region": "1,2,30,40"}},
    ],
)
def test_each_way_of_cropping_a_body_is_read(body):
    assert parse_canvases({"images": [{"resource": body}]}).images[0].region == "1,2,30,40"


@pytest.mark.parametrize(
    "body",
    [
        {"@id": "/p/full/full/90/default.jpg", "service": {"@id": "/p"}},
        {"type": "SpecificResource", "source": "/p.jpg", "selector": {"rotation": "90"}},
    ],
)
def test_each_way_of_turning_a_body_is_read(body):
    assert parse_canvases({"images": [{"resource": body}]}).images[0].rotation == 90


def test_of_several_images_the_one_that_covers_the_canvas_is_taken():
    record = parse_canvases(
        {"images": [{"resource": "/part", "on": "#xywh=1,1,5,5"}, {"resource": "/all"}]}
    )

    assert record.images[0].url.endswith("/all")
    assert record.note == "1 of its canvases hold several images, and give one."


def test_rights_that_every_canvas_states_are_the_documents():
    free = {"license": PUBLIC_DOMAIN}

    assert (parse_canvases(free, free).entry.rights, parse_canvases(free, {}).entry.rights) == (
        PUBLIC_DOMAIN,
        "",
    )
