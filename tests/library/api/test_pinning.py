"""Who can protect a proposed region from a re-run of segmentation."""

from tests.images import create_picture_files


def test_only_a_curator_of_its_museum_pins_a_picture(drollery, curator):
    document, pages = curator.import_files(create_picture_files(5))
    curator.request_json("PATCH", f"/documents/{document}", published=True)
    query, judged, shown, noted, piled = (page.pictures[0].id for page in pages)

    def use_pictures(member):
        session = member.create_session(picture=query, documents=[document]).id
        member.request_json(
            "POST", f"/sessions/{session}/feedback", relevant=[judged], shown=[shown]
        )
        member.request_json("POST", f"/pictures/{noted}/notes", text="Retouched?")
        assert member.request_json("PATCH", "/piles/favourites", add=[piled])["size"] == 1

    def get_pinned_ids():
        with drollery.open_database() as database:
            rows = database["library.pages"].find({"document": document})
            return {p["id"] for row in rows for p in row["pictures"] if p["kept"]}

    use_pictures(drollery.create_member("visitor", curator.museum))
    use_pictures(drollery.create_member("administrator"))
    assert get_pinned_ids() == set()

    use_pictures(curator)
    assert get_pinned_ids() == {query, judged, noted, piled}
    curator.delete_document(document)
