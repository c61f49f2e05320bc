"""Creates a museum's data through the first release's HTTP API, and captures its replies.

It touches every kind of stored data. `tests/upgrade` holds the first release's results.
"""

import csv
import hashlib
import io
import json
from dataclasses import dataclass, field

import cv2
import numpy as np

from tests.catalog.importing.institution import Institution, upload_catalogue, wait_for_job
from tests.glyphs.synthetic_pages import INK, PAPER, SyntheticPage
from tests.images import create_picture_files, create_random_image
from tests.installation import Member, wait_until

TABLE = """identifier,title,shelfmark,date,maker
inv-1,Print of a stag,P 1,1510,Cranach
inv-2,Roman coin,C 2,120,
"""

ERASED_TEXTS = {
    "title": "Xqtitle",
    "shelfmark": "Xqshelfmark",
    "summary": "Xqsummary",
    "catalogue record": "Xqrecord",
    "page label": "Xqlabel",
    "file name": "Xqfile",
    "page commentary": "Xqpagetext",
    "picture commentary": "Xqpicturetext",
    "note": "Xqnote",
    "picture tag": "Xqpicturetag",
    "document tag": "Xqdocumenttag",
    "doubt": "Xqdoubt",
    "picture's maker": "Xqmaker",
}
"""Words that occur only in the erased document, by where they occur."""


@dataclass
class History:
    ids: dict = field(default_factory=dict)
    """The id of each museum, document, page, picture, pile and change, by a readable name."""
    tokens: dict = field(default_factory=dict)
    """The bearer token of each account and key, by a readable name."""
    usernames: dict = field(default_factory=dict)

    def get_member(self, installation, name):
        return Member(installation.url, self.tokens.get(name), self.usernames.get(name, ""))


def create_box(x, y, width, height):
    return {"x": x, "y": y, "width": width, "height": height}


def create_history(installation):
    history = History()
    members = _create_accounts(installation, history)
    ada, bea, ids = members["ada"], members["bea"], history.ids
    _create_book(ada, ids)
    _create_prints(ada, ids)
    for member in (ada, bea, members["visitor"]):
        member.request_json("PATCH", "/piles/favourites", add=[ids["moved"]])
    _create_merged_picture(ada, bea, ids)
    _create_split_picture(ada, ids)
    _create_vocabulary(ada, ids)
    _create_commentaries(ada, ids)
    _create_glyphs(ada, ids)
    _import_catalogues(ada, ids)
    _remove_pages_and_documents(ada, ids)
    ids |= create_document_to_erase(ada, ids["pile"])
    ada.delete_document(ids["erased"])
    members["administrator"].request_json("POST", f"/documents/{ids['erased']}/erase")
    _remove_member(members["withdrawn"], members["administrator"], ids)
    _create_session(ada, ids)
    box = create_box(20, 20, 60, 50)
    (ids["undoable"],) = ada.request_json("POST", f"/pages/{ids['page 3']}/pictures", box=box)[
        "pictures"
    ]
    for document in ada.list_documents():
        ada.wait_until_processed(document.id)
    with Institution() as institution:
        webhook = members["administrator"].request_json("POST", "/webhooks", url=institution.url)[
            "id"
        ]
        members["administrator"].request_json("PATCH", f"/webhooks/{webhook}", enabled=False)
    return history


def create_document_to_erase(curator, pile):
    """Import and annotate a document that holds all of `ERASED_TEXTS`."""
    texts = ERASED_TEXTS
    with Institution() as institution:
        url = institution.manifest(
            "erased",
            ["1"],
            label={"en": [texts["title"]]},
            summary={"en": [texts["summary"]]},
            metadata=[{"label": {"en": ["Shelfmark"]}, "value": {"en": [texts["shelfmark"]]}}],
            service=[{"id": "urn:example", "type": texts["catalogue record"]}],
        )
        plan = {"url": url, "kind": "pictures", "writing": "horizontal-lr"}
        (document,) = wait_for_job(curator, curator.request_json("POST", "/imports", **plan)["id"])[
            "documents"
        ]
    curator.add_pages(document, f"{texts['file name']}.png", _draw_writing(seed=1))
    page = curator.wait_until_processed(document)[-1]
    picture = page.pictures[0].id
    curator.request_json("PATCH", f"/pages/{page.id}", label=texts["page label"])
    _update_glyphs(curator, page.id)
    path = f"/pictures/{picture}"
    curator.request_json("PATCH", f"{path}/details", details={"maker": texts["picture's maker"]})
    curator.request_json(
        "POST", f"/pages/{page.id}/commentary", text=f"A {texts['page commentary']}."
    )
    curator.request_json("POST", f"{path}/commentary", text=f"A {texts['picture commentary']}.")
    curator.request_json("POST", f"{path}/notes", text=texts["note"], shared=True)
    curator.request_json(
        "POST", f"{path}/tags", tags=[texts["picture tag"], "lion"], doubt=texts["doubt"]
    )
    curator.request_json("POST", f"/documents/{document}/tags", tags=[texts["document tag"]])
    curator.request_json("PATCH", f"/piles/{pile}", add=[picture])
    curator.wait_until_processed(document)
    return {"erased": document, "erased page": page.id, "erased picture": picture}


def _create_accounts(installation, history):
    museum = history.ids["museum"] = installation.create_museum()
    roles = {
        "ada": "curator",
        "bea": "curator",
        "administrator": "administrator",
        "visitor": "visitor",
        "withdrawn": "curator",
    }
    members = {name: installation.create_member(role, museum) for name, role in roles.items()}
    for name, member in members.items():
        history.usernames[name] = member.username
        history.tokens[name] = member.http.headers["Authorization"].removeprefix("Bearer ")
    administrator = members["administrator"]
    key = administrator.request_json("POST", "/keys", name="Catalogue sync", scopes=["read", "tag"])
    history.tokens["key"] = key["secret"]
    invitation = administrator.request_json(
        "POST", "/invitations", role="curator", note="For Carla"
    )
    history.ids["invitation"] = invitation["url"].rpartition("=")[2]
    return members


def _draw_page(seed):
    """Return a PNG of lines of text under two pictures."""
    page = SyntheticPage(np.full((420, 320, 3), PAPER, np.uint8))
    for index, x in enumerate((25, 170)):
        coarse = create_random_image(2 * seed + index, 12, 14).numpy()
        page.pixels[30:170, x : x + 120] = coarse.repeat(10, 0).repeat(10, 1)
        cv2.rectangle(page.pixels, (x, 30), (x + 120, 170), INK, 2)
    for y in range(230, 400, 40):
        page.draw_line(["the", "hare", "sounds"], 30, y)
    return cv2.imencode(".png", page.pixels)[1].tobytes()


def _draw_writing(seed):
    page = SyntheticPage(np.full((240, 420, 3), PAPER, np.uint8))
    for y in range(50, 220, 44):
        page.draw_line(["the", "hare", "hunts", ("men", "old")[seed]], 30, y)
    return cv2.imencode(".png", page.pixels)[1].tobytes()


def _draw_picture(curator, page, *box, **fields):
    reply = curator.request_json("POST", f"/pages/{page}/pictures", box=create_box(*box), **fields)
    return reply["pictures"][0]


def _create_book(curator, ids):
    files = {f"f{number}.png": _draw_page(number) for number in (1, 2, 3)}
    ids["book"], pages = curator.import_files(files, "book", "Book of hours")
    ids |= {f"page {number}": page.id for number, page in enumerate(pages, 1)}
    details = {"shelfmark": "MS 12", "earliest": 1400, "latest": 1450, "place": "Ferrara"}
    curator.request_json("PATCH", f"/documents/{ids['book']}", details=details, published=True)
    curator.request_json("PATCH", f"/pages/{ids['page 1']}", label="1r")
    page = ids["page 1"]
    for picture in curator.get_page(page).pictures:
        curator.request_json("DELETE", f"/pictures/{picture.id}")
    ids["moved"] = _draw_picture(curator, page, 10, 10, 100, 100)
    curator.request_json("PATCH", f"/pictures/{ids['moved']}", box=create_box(25, 30, 120, 140))
    ids["object"] = _draw_picture(curator, page, 40, 50, 30, 30, kind="object", parent=ids["moved"])
    outline = [{"x": 170, "y": 30}, {"x": 290, "y": 30}, {"x": 230, "y": 170}]
    ids["outlined"] = _draw_picture(curator, page, 170, 30, 120, 140, outline=outline)
    ids["initial"] = _draw_picture(curator, page, 28, 200, 40, 40, kind="initial")
    curator.request_json("DELETE", f"/pictures/{_draw_picture(curator, page, 200, 300, 50, 50)}")
    details = {"earliest": 1420, "latest": 1425, "maker": "Belbello"}
    curator.request_json("PATCH", f"/pictures/{ids['moved']}/details", details=details)
    curator.request_json("POST", f"/pages/{page}/review")
    curator.wait_until_processed(ids["book"])


def _create_prints(curator, ids):
    ids["prints"], pages = curator.import_files(create_picture_files(6), title="Loose prints")
    for number, page in enumerate(pages, 1):
        ids[f"print page {number}"], ids[f"print {number}"] = page.id, page.pictures[0].id
    order = {"pages": [ids["print page 3"]], "before": ids["print page 1"]}
    curator.request_json("POST", f"/documents/{ids['prints']}/order", **order)
    pictures = [ids["print 1"], ids["moved"]]
    ids["pile"] = curator.request_json(
        "POST", "/piles", name="Beasts", shared=True, pictures=pictures
    )["id"]


def _create_merged_picture(curator, colleague, ids):
    """Merge two annotated pictures, and then edit what the survivor received."""
    page, notes = ids["page 2"], {}
    for name, x, tag in (("survivor", 25, "stag"), ("absorbed", 170, "hound")):
        picture = ids[name] = _draw_picture(curator, page, x, 200, 120, 140)
        curator.add_tags(picture, tag, f"{tag} collar")
        curator.request_json("POST", f"/pictures/{picture}/commentary", text=f"The {tag} runs.")
        for member, text, shared in ((curator, "Own", False), (colleague, "Shared", True)):
            note = {"text": f"{text} note on the {tag}", "shared": shared}
            notes[text] = member.request_json("POST", f"/pictures/{picture}/notes", **note)["id"]
        curator.request_json("PATCH", f"/piles/{ids['pile']}", add=[picture])
    hounds = colleague.request_json("POST", "/piles", name="Hounds", pictures=[ids["absorbed"]])
    ids["private pile"], survivor = hounds["id"], f"/pictures/{ids['survivor']}"
    curator.request_json("POST", f"{survivor}/merge", others=[ids["absorbed"]])
    wait_until(lambda: "hound" in curator.request_json("GET", f"{survivor}/commentary")["text"])
    wait_until(lambda: "hound collar" in curator.list_tags(ids["survivor"]))
    curator.request_json("POST", f"{survivor}/commentary", text="A hunt in the forest.")
    curator.request_json("DELETE", f"{survivor}/tags", tags="hound collar")
    curator.request_json("PATCH", f"/notes/{notes['Own']}", text="Edited after the merge")
    curator.request_json("POST", f"{survivor}/notes", text="Written after the merge", shared=True)


def _create_split_picture(curator, ids):
    original = _draw_picture(curator, ids["print page 4"], 4, 4, 80, 40)
    curator.add_tags(original, "snail", "knight")
    curator.request_json("POST", f"/pictures/{original}/notes", text="Two scenes")
    boxes = [create_box(4, 4, 40, 40), create_box(44, 4, 40, 40)]
    parts = curator.request_json("POST", f"/pictures/{original}/split", boxes=boxes)["pictures"]
    ids["part 1"], ids["part 2"] = parts
    wait_until(lambda: all("knight" in curator.list_tags(part) for part in parts))
    curator.request_json("DELETE", f"/pictures/{parts[0]}/tags", tags="knight")
    curator.request_json("DELETE", f"/pictures/{parts[1]}/tags", tags="snail")


def _create_vocabulary(curator, ids):
    for name in ("gold ground", "blue ground"):
        curator.request_json("POST", "/tags", name=name, group="ground")
    link = "https://iconclass.org/25FF231"
    curator.request_json("POST", "/tags", name="unicorn", description="Not seen yet", link=link)
    curator.add_tags(ids["print 1"], "lyon", "gold ground", "mistake")
    curator.add_tags(ids["print 1"], "blue ground")
    curator.add_tags_to_pictures([ids["print 2"], ids["moved"]], "lyon", "coney")
    curator.add_tags(ids["print 3"], "rabbit")
    curator.add_tags(ids["object"], "crown")
    curator.request_json(
        "POST", f"/pictures/{ids['outlined']}/tags", tags=["ape"], doubt="Or a bear"
    )
    curator.request_json("POST", f"/pages/{ids['page 1']}/tags", tags=["calendar"])
    curator.request_json("POST", f"/documents/{ids['book']}/tags", tags=["Ferrarese"])
    curator.request_json("PATCH", "/tags", tag="lyon", name="lion")
    curator.request_json("POST", "/tags/merge", tags=["coney"], into="rabbit")
    curator.request_json("DELETE", "/tags", tag="mistake")
    curator.undo_change(curator.add_tags(ids["print 2"], "dragon").id)
    review = {"accepted": [ids["print 3"]], "rejected": [ids["print 4"]]}
    curator.request_json("POST", "/suggestions/review", tag="lion", **review)
    ids["undoable change"] = curator.add_tags_to_pictures(
        [ids["print 1"], ids["print 3"]], "woodcut"
    ).id


def _create_commentaries(curator, ids):
    page = f"/pages/{ids['page 1']}"
    curator.request_json("POST", f"{page}/commentary", text="Dragons guard a tower.")
    curator.request_json(
        "POST", f"{page}/commentary", text="Top left, a lion. Two angels hold a crown."
    )
    curator.request_json("POST", f"{page}/tags", tags=["angel"])
    curator.request_json("DELETE", f"{page}/tags", tags="hold")
    table = "page;text\n3;In basso a sinistra un cervo beve.\n"
    path = f"/api/v1/documents/{ids['book']}/commentaries"
    curator.http.post(path, files={"file": ("texts.csv", table)}).raise_for_status()


def _create_glyphs(curator, ids):
    ids["script"] = curator.create_document("Sermons", "pictures", writing="horizontal-lr").id
    curator.add_pages(ids["script"], "sermon.png", _draw_writing(seed=0))
    ids["script page"] = curator.wait_until_processed(ids["script"])[0].id
    _update_glyphs(curator, ids["script page"])


def _update_glyphs(curator, page):
    version = curator.request_json("GET", f"/pages/{page}/glyphs")["version"]
    added = [create_box(360, 30, 40, 28)]
    curator.request_json("PATCH", f"/pages/{page}/glyphs", version=version, remove=[0], add=added)


def _import_catalogues(curator, ids):
    """The source has no schedule, so that nothing requests its URL once its server has closed."""
    with Institution() as institution:
        metadata = [{"label": {"en": ["Shelfmark"]}, "value": {"en": ["Lat. 7"]}}]
        url = institution.manifest("Psalter", ["1r", "1v"], metadata=metadata)
        source = curator.request_json("POST", "/sources", plan={"url": url, "kind": "pictures"})
        ids["source"], (ids["psalter"],) = (
            source["id"],
            wait_for_job(curator, source["job"])["documents"],
        )
    edits = {"title": "Psalter of Queen Isabella", "details": {"shelfmark": "Lat. 7 bis"}}
    curator.request_json("PATCH", f"/documents/{ids['psalter']}", **edits)
    job = curator.request_json("POST", "/imports", file=upload_catalogue(curator, TABLE))
    ids["stag print"], ids["coin"] = sorted(wait_for_job(curator, job["id"])["documents"])
    curator.request_json("PATCH", f"/documents/{ids['stag print']}", title="Stag in a forest")


def _remove_pages_and_documents(curator, ids):
    for number in (5, 6):
        curator.add_tags(ids[f"print {number}"], "owl")
        curator.request_json("DELETE", f"/pages/{ids[f'print page {number}']}")
    curator.request_json("POST", f"/pages/{ids['print page 5']}/restore")
    ids["deleted"], (page,) = curator.import_files(
        create_picture_files(1, 20), title="Deleted album"
    )
    ids["deleted picture"] = page.pictures[0].id
    curator.add_tags(ids["deleted picture"], "peacock")
    curator.request_json(
        "POST", f"/pictures/{ids['deleted picture']}/notes", text="In the deleted album"
    )
    curator.request_json(
        "POST", f"/pictures/{ids['deleted picture']}/commentary", text="A peacock."
    )
    curator.delete_document(ids["deleted"])


def _remove_member(member, administrator, ids):
    picture = ids["outlined"]
    member.add_tags(picture, "monk")
    member.request_json(
        "POST", f"/pictures/{picture}/notes", text="By a withdrawn member", shared=True
    )
    pile = member.request_json(
        "POST", "/piles", name="Left behind", shared=True, pictures=[picture]
    )
    ids["withdrawn pile"] = pile["id"]
    administrator.request_json("DELETE", f"/accounts/{member.request_json('GET', '/me')['id']}")


def _create_session(curator, ids):
    curator.wait_until_processed(ids["prints"])
    query = {"picture": ids["print 1"], "documents": [ids["prints"]], "likeness": "colour"}
    ids["session"] = curator.create_session(**query).id
    curator.give_feedback(ids["session"], [ids["print 2"]], [ids["print 3"]])
    curator.propagate(ids["session"], "bestiary")


def capture_replies(installation, history):
    """Return the status and body of every read of the history, by "<caller> <path>"."""
    replies, ids = {}, history.ids

    def read_paths(caller, *paths):
        for path in paths:
            replies[f"{caller} {path}"] = fetch_reply(installation, history, f"{caller} {path}")
        return replies[f"{caller} {paths[0]}"]["body"]

    read_paths("administrator", "/accounts", "/invitations", "/keys", "/webhooks", "/parked")
    for caller in ("ada", "bea", "visitor", "withdrawn"):
        read_paths(caller, "/me", "/notes", "/piles", "/piles/favourites")
    for caller in ("ada", "bea", "anonymous"):
        read_paths(caller, *(f"/piles/{ids[name]}" for name in ids if name.endswith("pile")))
        read_paths(caller, *(f"/pictures/{ids[name]}/notes" for name in ("survivor", "outlined")))
        read_paths(
            caller, f"/documents?museum={ids['museum']}", f"/navigator?museum={ids['museum']}"
        )
    read_paths("ada", f"/museums/{ids['museum']}", "/documents?deleted=true", "/sources", "/feed")
    read_paths("ada", "/changes?page_size=100", "/tags", "/tags?unused=true", "/export?format=csv")
    read_paths("ada", f"/sessions/{ids['session']}", f"/cite/{ids['page 2']}/{ids['absorbed']}")
    read_paths(
        "ada", *(f"/texts?words={word}" for word in ("angel", "hunt", "cervo", "hound", "tower"))
    )
    read_paths("ada", *(f"/pictures?tags={tag}" for tag in ("lion", "rabbit", "owl", "calendar")))
    read_paths("ada", *(f"/documents/{ids[name]}" for name in ("deleted", "erased")))
    read_paths("ada", *(f"/pages/{ids[name]}" for name in ("print page 6", "erased page")))
    read_paths("ada", f"/documents/{ids['erased']}/record", f"/pages/{ids['script page']}/glyphs")
    read_paths("anonymous", f"/iiif/documents/{ids['book']}/manifest")
    read_paths("anonymous", f"/iiif/documents/{ids['book']}/annotations")
    for job in read_paths("ada", "/imports")["imports"]:
        read_paths("ada", f"/imports/{job['id']}/items")
    for document in read_paths("ada", f"/documents?museum={ids['museum']}")["documents"]:
        path = f"/documents/{document['id']}"
        read_paths("ada", path, f"{path}/tags", f"{path}/record", f"{path}/classifier")
        for page in read_paths("ada", f"{path}/pages")["pages"]:
            path = f"/pages/{page['id']}"
            read_paths("ada", path, f"{path}/tags", f"{path}/commentary", f"{path}/original")
            read_paths("ada", f"/iiif/3/{page['id']}/info.json")
            for picture in (*page["pictures"], *page["objects"]):
                path = f"/pictures/{picture['id']}"
                read_paths("ada", path, f"{path}/tags", f"{path}/commentary", f"{path}/notes")
    return replies


def fetch_reply(installation, history, request):
    """Return the reply to a key of `capture_replies`, with URLs relative and images hashed."""
    caller, path = request.split()
    token = history.tokens.get(caller)
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    prefix = "" if path.startswith(("/iiif/", "/cite/")) else "/api/v1"
    response = installation.anonymous.http.get(prefix + path, headers=headers)
    assert response.status_code in (200, 302, 303, 307, 401, 403, 404), (request, response.text)
    media_type = response.headers.get("Content-Type", "")
    if response.is_redirect:
        body = response.headers["Location"].replace(installation.url, "")
    elif response.is_error:
        body = None
    elif "json" in media_type:
        body = json.loads(response.text.replace(installation.url, ""))
        body.pop("cursor", None)  # The feed's cursor holds the current time.
    elif path.startswith("/export"):
        text = response.content.decode("utf-8-sig").replace(installation.url, "")
        body = list(csv.DictReader(io.StringIO(text)))
    else:
        body = hashlib.sha256(response.content).hexdigest()
    return {"status": response.status_code, "body": body}
