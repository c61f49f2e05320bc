from tests.installation import wait_until

ENTRY = {
    "titles": [{"language": "en", "text": "Bestiary"}, {"language": "es-419", "text": "Bestiario"}],
    "summary": [{"text": "<b>Beasts</b>"}],
    "lines": [{"label": [{"text": "Scribe"}], "value": [{"text": "Unknown"}]}],
    "rights": "https://creativecommons.org/licenses/by/4.0/",
    "attribution": [{"language": "en", "text": "Lent by the abbey"}],
}


def list_iiif_paths(album):
    document, page = f"/iiif/documents/{album.document}", f"/iiif/pages/{album.pages[0]}"
    parts = ("manifest", "annotations", "search?q=dragon", "autocomplete?q=d")
    return [*(f"{document}/{part}" for part in parts), f"{page}/canvas", f"{page}/annotations"]


def test_a_published_document_passes_the_schema_from_its_collection_down(
    drollery, album, iiif_schema
):
    album.publish(entry=ENTRY, direction="right-to-left", details={"earliest": 1455})

    def fetch_json(url):
        response = drollery.anonymous.http.get(url)
        assert response.headers["Access-Control-Allow-Origin"] == "*"
        iiif_schema.validate(response.json())
        return response.json()

    (listed,) = fetch_json(f"/iiif/museums/{album.curator.museum}/collection")["items"]
    manifest = fetch_json(listed["id"])
    assert manifest["label"] == {"en": ["Bestiary"], "es": ["Bestiario"]}
    assert manifest["summary"] == {"none": ["<span>&lt;b&gt;Beasts&lt;/b&gt;</span>"]}
    assert manifest["rights"] == "http://creativecommons.org/licenses/by/4.0/"
    assert manifest["requiredStatement"]["value"] == {"en": ["Lent by the abbey"]}
    assert manifest["viewingDirection"] == "right-to-left"
    values = [line["value"]["none"] for line in manifest["metadata"]]
    assert values == [["Unknown"], ["1455"], ["Ferrara"]]
    assert [canvas["label"]["none"] for canvas in manifest["items"]] == [["1r"], ["1v"]]
    assert fetch_json(manifest["annotations"][0]["id"])["items"][0]["body"][0]["value"] == "Ferrara"

    canvas = manifest["items"][0]
    items = fetch_json(canvas["annotations"][0]["id"])["items"]
    assert [[body["value"] for body in item["body"]] for item in items] == [
        ["opening"],
        ["picture"],
        ["initial", "dragon", "Gänse & 龍"],
        ["object", "tail"],
    ]
    assert items[3]["target"]["scope"] == items[2]["id"]
    assert drollery.anonymous.http.get(canvas["id"]).json()["rights"] == manifest["rights"]
    for image in (manifest["thumbnail"][0], canvas["items"][0]["items"][0]["body"]):
        assert drollery.anonymous.http.get(image["id"]).headers["Content-Type"] == "image/jpeg"


def test_nothing_of_a_private_document_is_shown(drollery, album):
    citation = f"/cite/{album.pages[0]}/{album.initial}"
    for outsider in (drollery.anonymous, drollery.create_member()):
        for path in (*list_iiif_paths(album), citation):
            assert outsider.http.get(path).status_code == 404
        collection = outsider.http.get(f"/iiif/museums/{album.curator.museum}/collection")
        assert collection.json()["items"] == []
    assert all(album.curator.http.get(path).is_success for path in list_iiif_paths(album))


def test_tags_are_found_at_every_level_and_completed(album):
    def search_tags(part="search", **query):
        path = f"/iiif/documents/{album.document}/{part}"
        return album.curator.http.get(path, params=query).json()

    canvas = f"{album.curator.url}/iiif/pages/{album.pages[0]}/canvas"
    response = search_tags(q="GANS", user="nobody")
    assert [resource["on"] for resource in response["resources"]] == [
        f"{canvas}#xywh=20,30,100,100"
    ]
    assert response["hits"][0]["annotations"] == [response["resources"][0]["@id"]]
    assert response["within"]["ignored"] == ["user"]
    assert [search_tags(q=q)["resources"][0]["on"] for q in ("opening", "ferrara")] == [canvas] * 2
    assert search_tags(q="dragon", motivation="painting")["resources"] == []
    assert [term["match"] for term in search_tags("autocomplete", q="dr")["terms"]] == ["dragon"]

    for picture_id in (album.initial, album.tail):
        album.curator.add_tags(picture_id, *(f"leaf {number}" for number in range(60)))
    first = search_tags(q="leaf")
    rest = album.curator.http.get(first["next"]).json()
    assert len({resource["@id"] for resource in first["resources"] + rest["resources"]}) == 120
    assert "next" not in rest


def test_a_citation_follows_a_merge_and_outlasts_a_deletion(album):
    curator, page = album.curator, album.pages[0]

    def resolve_citation():
        response = curator.http.get(f"/cite/{page}/{album.initial}")
        assert response.status_code == 303
        return response.headers["Location"].removeprefix(f"{curator.url}/#/pages/{page}")

    assert resolve_citation() == f"?picture={album.initial}"
    target_id = curator.get_page(page).pictures[0].id
    curator.request_json("POST", f"/pictures/{target_id}/merge", others=[album.initial])
    wait_until(lambda: resolve_citation() == f"?picture={target_id}")
    curator.request_json("DELETE", f"/pictures/{target_id}")
    assert resolve_citation() == ""
