"""The intended differences between the first release's replies and today's, for the same data.

Each function rewrites the recorded replies in place, and corresponds to an entry in the changelog.
"""

import re
from copy import deepcopy

from tests.history import ERASED_TEXTS

NOT_FOUND = {"status": 404, "body": None}
KEYWORDS = {"page 1": ["lion", "crown"], "page 3": ["cervo", "beve"]}
"""The words of each page's commentary that no curator added or removed as a tag."""
KEYWORD_ONLY_NAMES = {"cervo", "beve", "guard", "tower", "hold"}
"""The tags that only a commentary, present or replaced, ever created."""


def apply_intended_changes(replies, ids):
    replies = deepcopy(replies)
    for change in (
        _clear_session_ranking,
        _retrain_classifier,
        _remove_withdrawn_members_contributions,
        _purge_erased_document,
        _move_keywords_out_of_assignments,
        _remove_keywords_from_counts,
        _remove_keywords_from_csv,
    ):
        change(replies, ids)
    return replies


def _clear_session_ranking(replies, ids):
    """The hits are computed, not stored, so only their number is compared."""
    session = replies[f"ada /sessions/{ids['session']}"]["body"]
    session["hits"] = [{} for _ in session["hits"]]


def _retrain_classifier(replies, ids):
    """The book's classifier is trained again, and proposes the unreviewed pages' regions again.

    Only the scores may differ. Each region keeps its id and box, and a person's keep everything.
    """
    classifier = replies[f"ada /documents/{ids['book']}/classifier"]["body"]
    old_model = f"{classifier['model']}+{classifier['revision']}"
    classifier["revision"] += 1
    del classifier["seconds"]
    for record in _walk_records(replies):
        if record.get("id") == ids["book"] and "learning" in record:
            record["learning"] |= {"classifier": classifier["revision"], "removed": 0}
            record["learning"]["changed_pages"] = []
        elif record.get("id") in (ids["page 2"], ids["page 3"]) and "revision" in record:
            record["revision"] += 1
        elif record.get("made_by", {}).get("model") == old_model:
            record["made_by"]["model"] = f"{classifier['model']}+{classifier['revision']}"
            del record["confidence"]


def _remove_withdrawn_members_contributions(replies, ids):
    for caller in ("ada", "bea", "anonymous"):
        replies[f"{caller} /piles/{ids['withdrawn pile']}"] = NOT_FOUND
        notes = replies[f"{caller} /pictures/{ids['outlined']}/notes"]["body"]["notes"]
        _remove_items(notes, lambda note: note["text"] == "By a withdrawn member")


def _purge_erased_document(replies, ids):
    erased_ids = {ids["erased"], ids["erased page"], ids["erased picture"]}
    replies[f"ada /documents/{ids['erased']}/record"] = NOT_FOUND
    _remove_items(
        replies["ada /changes?page_size=100"]["body"]["changes"],
        lambda change: erased_ids & {*change["documents"], *change["pages"], *change["pictures"]},
    )
    _remove_items(replies["ada /notes"]["body"]["notes"], lambda n: n["picture"] in erased_ids)
    tags = replies["ada /tags?unused=true"]["body"]["tags"]
    _remove_items(tags, lambda tag: tag["name"] in ERASED_TEXTS.values())
    job = replies["ada /imports"]["body"]["imports"][0]
    job["name"] = job["plan"]["url"] = ""
    for item in replies[f"ada /imports/{job['id']}/items"]["body"]["items"]:
        item["label"] = item["url"] = ""


def _move_keywords_out_of_assignments(replies, ids):
    """A curator gave `angel` after the commentary did, so it stays, as that curator's tag."""
    changes = replies["ada /changes?page_size=100"]["body"]["changes"]
    (tag_change,) = (change for change in changes if change["tags"] == ["angel"])
    by_curator = {"change": tag_change["id"], "action": "tag"}
    by_curator["create_time"] = re.sub(r"\.\d+", "", tag_change["create_time"])
    by_curator["made_by"] = {"account": tag_change["account"], "model": ""}
    bodies = [reply["body"] for path, reply in replies.items() if path.endswith("/tags")]
    bodies += replies["ada /feed"]["body"]["entries"]
    for tags in (body.get(field, []) for body in bodies for field in ("tags", "inherited")):
        derived = [tag for tag in tags if tag.get("action") == "comment"]
        tags[:] = [tag for tag in tags if tag not in derived]
        for angel in (tag for tag in derived if tag["name"] == "angel"):
            tags.insert([tag["name"] for tag in tags].index("calendar") + 1, angel | by_curator)
    for page, names in KEYWORDS.items():
        body = replies[f"ada /pages/{ids[page]}/tags"]["body"]
        body["keywords"] = [{"name": name} for name in names]


def _remove_keywords_from_counts(replies, ids):
    """The pictures of page 1 no longer count for `lion` or `crown` unless a curator tagged them."""
    for request, reply in replies.items():
        if not request.split()[1].startswith(("/tags", "/navigator")):
            continue
        tags = reply["body"]["tags"]
        _remove_items(tags, lambda tag: tag["name"] in KEYWORD_ONLY_NAMES)
        for tag in tags:
            if lost_count := {"lion": 2, "crown": 3}.get(tag["name"]):
                tag["pictures"] -= lost_count
                tag["levels"].remove("page")
        if "/navigator" in request:
            tags.sort(key=lambda tag: (-tag["pictures"], tag["name"].casefold()))
    pictures = replies["ada /pictures?tags=lion"]["body"]["pictures"]
    _remove_items(pictures, lambda picture: picture["id"] in (ids["outlined"], ids["initial"]))


def _remove_keywords_from_csv(replies, _ids):
    old_page_tags = "Ferrarese; lion; angel; crown; calendar"
    new_page_tags = "Ferrarese; calendar; angel"
    inherited_tags = {
        old_page_tags: new_page_tags,
        # The object inherits `lion` from its picture too.
        f"{old_page_tags}; rabbit": f"{new_page_tags}; lion; rabbit",
        "Ferrarese; cervo; beve": "Ferrarese",
    }
    for row in replies["ada /export?format=csv"]["body"]:
        row["inherited_tags"] = inherited_tags.get(row["inherited_tags"], row["inherited_tags"])


def _remove_items(items, predicate):
    remaining = [item for item in items if not predicate(item)]
    assert len(remaining) < len(items), "The recorded reply has no such item."
    items[:] = remaining


def _walk_records(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _walk_records(item)
