def test_no_export_gives_a_commentary_s_words_as_tags(album):
    curator, page = album.curator, album.pages[0]
    curator.request_json(
        "POST", f"/pages/{page}/commentary", text="A unicorn kneels in the garden."
    )
    search = f"/iiif/documents/{album.document}"
    paths = [
        *(f"/api/v1/export?format={name}" for name in ("csv", "annotations", "coco")),
        *("/api/v1/feed", f"/iiif/pages/{page}/annotations", f"{search}/manifest"),
        *(f"{search}/search?q=unic", f"{search}/autocomplete?q=unic"),
    ]

    def list_leaks():
        replies = {path: curator.http.get(path).raise_for_status().text for path in paths}
        return [path for path, text in replies.items() if "unicorn" in text]

    assert "unicorn" in curator.http.get(f"/api/v1/pages/{page}/tags").text
    assert list_leaks() == []
    curator.request_json("POST", f"/pages/{page}/tags", tags=["unicorn"])
    assert list_leaks() == [path for path in paths if not path.endswith("/manifest")]
