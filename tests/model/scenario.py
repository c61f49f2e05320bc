"""Random calls of two curators on one page, each applied to the product and to the model."""

import itertools
import random

from tests.catalog.importing.institution import run_import, upload_catalogue
from tests.images import create_random_image
from tests.installation import wait_until
from tests.model.reference import Model, Region

WIDTH, HEIGHT, TAG_COUNT = 400, 64, 3
FIELDS = ("shelfmark", "place", "medium")


class Scenario:
    def __init__(self, installation, seed):
        first = installation.create_member()
        self.curators = [first, installation.create_member(museum=first.museum)]
        self.model = Model(names=[(None, tag, f"tag {tag}") for tag in range(TAG_COUNT)])
        self.log = []
        self._random = random.Random(seed)
        self._numbers = itertools.count()
        self._author = 0
        self.document = self._import_table()
        first.add_pages(
            self.document, "1.png", create_random_image(1, WIDTH, HEIGHT).write_to_buffer(".png")
        )
        (page,) = first.wait_until_processed(self.document)
        self.page = page.id
        self.model.regions[page.pictures[0].id] = Region((0, WIDTH))
        for tag in range(TAG_COUNT):
            self._request("POST", "/tags", name=f"tag {tag}")

    def run_step(self):
        weights = {
            self._draw_picture: 3 if len(self.model.regions) < 5 else 0,
            self._move_picture: 1,
            self._delete_picture: 1 if len(self.model.regions) > 2 else 0,
            self._split_picture: 1,
            self._merge_pictures: 3 if len(self.model.regions) > 1 else 0,
            self._undo_correction: 4,
            self._give_tag: 5,
            self._remove_tag: 3,
            self._rename_tag: 1,
            self._write_commentary: 3,
            self._undo_change: 2 if self.model.changes else 0,
            self._write_note: 2,
            self._delete_note: 1,
            self._toggle_favourite: 2,
            self._edit_document: 1,
            self._import_table: 1,
        }
        (action,) = self._random.choices(list(weights), weights.values())
        self._author = self._random.randrange(2)
        action()

    def check_state(self):
        """Compare all that the curators can read with the model."""
        curators, model = self.curators, self.model
        reader = curators[self._author]
        pictures = reader.request_json("GET", f"/pages/{self.page}")["pictures"]
        boxes = {p["id"]: (p["box"]["x"], p["box"]["x"] + p["box"]["width"]) for p in pictures}
        assert boxes == {picture: region.box for picture, region in model.regions.items()}
        for picture in model.regions:
            path = f"/pictures/{picture}"
            assert sorted(reader.list_tags(picture)) == model.get_tags(picture)
            assert reader.request_json("GET", f"{path}/commentary")["text"] == model.get_commentary(
                picture
            )
            notes = sorted(
                note["text"] for note in reader.request_json("GET", f"{path}/notes")["notes"]
            )
            assert notes == model.get_notes(picture, self._author)
        counts = {
            tag["name"]: tag["pictures"] for tag in reader.request_json("GET", "/tags")["tags"]
        }
        names = [name for picture in model.regions for name in model.get_tags(picture)]
        assert counts == {name: names.count(name) for name in names}
        for author, curator in enumerate(curators):
            favourites = curator.request_json("GET", "/piles/favourites")["pictures"]
            assert [picture["id"] for picture in favourites] == model.get_favourites(author)
        details = reader.request_json("GET", f"/documents/{self.document}")["details"]
        assert {name: details[name] for name in FIELDS} == model.get_document_values()

    def _request(self, verb, path, **body):
        self.log.append((self._author, verb, path, body))
        return self.curators[self._author].request_json(verb, path, **body)

    def _create_text(self):
        return f"text {next(self._numbers)}"

    def _choose_picture(self):
        return self._random.choice(list(self.model.regions))

    def _choose_annotated_picture(self):
        picture = self._choose_picture()
        self.model.annotators.add((picture, self._author))
        return picture

    def _choose_box(self):
        left = self._random.randrange(WIDTH - 100)
        return left, left + self._random.randrange(40, 100)

    def _choose_tag(self):
        """Return a tag, with its current name or a former one."""
        tag = self._random.randrange(TAG_COUNT)
        return tag, self._random.choice(self.model.list_names(tag))

    def _draw_picture(self):
        box = self._choose_box()
        reply = self._request("POST", f"/pages/{self.page}/pictures", box=to_json(box))
        self.model.correct(self._author, {reply["pictures"][0]: Region(box)})

    def _move_picture(self):
        picture, box = self._choose_picture(), self._choose_box()
        self._request("PATCH", f"/pictures/{picture}", box=to_json(box))
        absorbed = self.model.regions[picture].absorbed
        self.model.correct(self._author, {picture: Region(box, absorbed)})

    def _delete_picture(self):
        picture = self._choose_picture()
        self._request("DELETE", f"/pictures/{picture}")
        self.model.correct(self._author, {picture: None})

    def _split_picture(self):
        picture = self._choose_picture()
        region = self.model.regions[picture]
        left, right = region.box
        boxes = [(left, right - 1), (left + 1, right)]
        reply = self._request("POST", f"/pictures/{picture}/split", boxes=[*map(to_json, boxes)])
        part = reply["pictures"][1]
        self.model.copy_tags(picture, part)
        parts = {picture: Region(boxes[0], region.absorbed), part: Region(boxes[1])}
        self.model.correct(self._author, parts)
        wait_until(
            lambda: sorted(self.curators[0].list_tags(part)) == self.model.get_tags(part), 30
        )

    def _merge_pictures(self):
        survivor, other = self._random.sample(list(self.model.regions), 2)
        self._request("POST", f"/pictures/{survivor}/merge", others=[other])
        first, second = self.model.regions[survivor], self.model.regions[other]
        edges = first.box + second.box
        merged = Region((min(edges), max(edges)), (*first.absorbed, other, *second.absorbed))
        self.model.correct(self._author, {survivor: merged, other: None})

    def _undo_correction(self):
        if correction := self.model.find_undoable_correction(self._author):
            self._request("POST", f"/pages/{self.page}/undo")
            self.model.undo_correction(correction)
        else:
            response = self.curators[self._author].http.post(f"/api/v1/pages/{self.page}/undo")
            assert response.status_code == 409

    def _give_tag(self):
        tag, name = self._choose_tag()
        pictures = list(dict.fromkeys(self._choose_annotated_picture() for _ in range(2)))
        current_name = self.model.list_names(tag)[-1]
        untagged = [p for p in pictures if current_name not in self.model.get_tags(p)]
        change = self._request("POST", "/tags/give", tags=[name], pictures=pictures)
        assert change["effect"]["added_count"] == len(untagged)
        self.model.add_change(change["id"], pictures, tag=tag)

    def _remove_tag(self):
        (tag, name), picture = self._choose_tag(), self._choose_annotated_picture()
        is_tagged = self.model.list_names(tag)[-1] in self.model.get_tags(picture)
        change = self._request("DELETE", f"/pictures/{picture}/tags", tags=name)
        assert change["effect"]["removed_count"] == is_tagged
        self.model.add_change(change["id"], [picture], tag=tag, present=False)

    def _rename_tag(self):
        (tag, name), new_name = self._choose_tag(), self._create_text()
        change = self._request("PATCH", "/tags", tag=name, name=new_name)["id"]
        self.model.add_change(change)
        self.model.names.append((change, tag, new_name))

    def _write_commentary(self):
        picture = self._choose_annotated_picture()
        path, text = f"/pictures/{picture}/commentary", self._create_text()
        if self.model.get_commentary(picture) and self._random.random() < 0.3:
            text = ""
        revision = self._request("GET", path)["revision"]
        change = self._request("POST", path, text=text, revision=revision)
        self.model.add_change(change["id"], [picture], text=text)
        self.model.annotators.add((picture, 1 - self._author))
        stale_edit = {"text": "stale", "revision": revision}
        response = self.curators[1 - self._author].http.post(f"/api/v1{path}", json=stale_edit)
        assert response.status_code == 409

    def _undo_change(self):
        change = self._random.choice(self.model.changes)
        self._request("POST", f"/changes/{change}/undo")
        self.model.changes.remove(change)

    def _write_note(self):
        picture, text = self._choose_annotated_picture(), self._create_text()
        note = self._request("POST", f"/pictures/{picture}/notes", text=text)
        self.model.notes[note["id"]] = self._author, picture, text

    def _delete_note(self):
        own_notes = [
            note for note, (author, *_) in self.model.notes.items() if author == self._author
        ]
        if own_notes:
            self._request("DELETE", f"/notes/{own_notes[0]}")
            del self.model.notes[own_notes[0]]

    def _toggle_favourite(self):
        picture, favourites = self._choose_picture(), self.model.favourites[self._author]
        if picture in self.model.get_favourites(self._author):
            self._request("PATCH", "/piles/favourites", remove=[picture])
            favourites[:] = [p for p in favourites if p not in self.model.list_members(picture)]
        else:
            self._request("PATCH", "/piles/favourites", add=[picture])
            favourites.append(picture)
            self.model.annotators.add((picture, self._author))

    def _edit_document(self):
        details = {self._random.choice(FIELDS): self._create_text()}
        self._request("PATCH", f"/documents/{self.document}", details=details)
        self.model.curator_values |= details

    def _import_table(self):
        values = self.model.source_values or {name: self._create_text() for name in FIELDS}
        self.model.source_values = values | {self._random.choice(FIELDS): self._create_text()}
        row = ",".join(self.model.source_values.values())
        table = f"id,title,{','.join(FIELDS)}\n1,Psalter,{row}\n"
        self.log.append((self._author, "import", table))
        curator = self.curators[self._author]
        file = upload_catalogue(curator, table.encode(), "catalogue.csv")
        (document,) = run_import(curator, file=file, kind="pictures")["documents"]
        return document


def to_json(box):
    return {"x": box[0], "y": 0, "width": box[1] - box[0], "height": HEIGHT}
