"""Erasing a document removes its tags, commentaries and notes, and nothing else."""

from tests.images import create_random_image
from tests.installation import wait_until


def test_erasing_leaves_no_text_of_the_document(drollery):
    administrator = drollery.create_member("administrator")
    image = create_random_image(1, 100, 100).write_to_buffer(".png")
    erased, pages = administrator.import_files({"1r.png": image, "1v.png": image, "2r.png": image})
    _, (other_page,) = administrator.import_files({"1r.png": image})
    live, deleted, removed = (page.pictures[0].id for page in pages)
    other = other_page.pictures[0].id
    administrator.request_json("POST", "/tags/give", tags=["shared"], pictures=[live, other])
    administrator.request_json("POST", f"/documents/{erased}/tags", tags=["zyzzyva book"])
    administrator.request_json("POST", f"/pages/{pages[0].id}/commentary", text="Zyzzyva and Adam.")
    administrator.request_json("DELETE", f"/pages/{pages[0].id}/keywords", words="zyzzyva")
    administrator.request_json("DELETE", f"/pictures/{live}/tags", tags="zyzzyva book")
    administrator.request_json("POST", f"/pictures/{other}/notes", text="Stays")
    for picture in (live, deleted, removed):
        tags = [f"zyzzyva {picture}", "shared"]
        administrator.request_json("POST", f"/pictures/{picture}/tags", tags=tags, doubt="zyzzyva?")
        administrator.request_json("POST", f"/pictures/{picture}/commentary", text="A zyzzyva.")
        administrator.request_json("POST", f"/pictures/{picture}/notes", text="Zyzzyva!")
    administrator.request_json("DELETE", f"/pictures/{deleted}")
    administrator.request_json("DELETE", f"/pages/{pages[2].id}")

    administrator.request_json("DELETE", f"/documents/{erased}")
    administrator.request_json("POST", f"/documents/{erased}/erase")

    def is_stored():
        with drollery.open_database() as database:
            names = [name for name in database.list_collection_names() if name.startswith("tags.")]
            return any("zyzzyva" in str(row).lower() for n in names for row in database[n].find())

    wait_until(lambda: not is_stored(), 60)
    (change,) = administrator.request_json("GET", "/changes")["changes"]
    assert (change["tags"], change["pictures"]) == (["shared"], [other])
    assert [t["name"] for t in administrator.request_json("GET", "/tags", unused=True)["tags"]] == [
        "shared"
    ]
    assert [note["text"] for note in administrator.request_json("GET", "/notes")["notes"]] == [
        "Stays"
    ]
    assert administrator.list_tags(other) == ["shared"]
    administrator.undo_change(change["id"])
    assert administrator.list_tags(other) == []
