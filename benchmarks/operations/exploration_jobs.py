"""Jobs that browse, search and tag."""

from benchmarks.operations.interfaces import TimedCaller
from benchmarks.operations.sampler import Sampler


def run_browsing(call: TimedCaller, sampler: Sampler) -> None:
    (picture,) = sampler.sample_pictures(1)
    document, page = picture["document"], picture["page"]
    call("ListDocuments")
    call("GetDocument", document=document)
    call("ListPages", document=document)
    call("ListPages: to review", document=document, select="to-review", page_size=1)
    call("GetPage", page=page)
    call("GetPicture", picture=picture["id"])
    call("GetOriginal", page=page)
    call("GetClassifier", document=document)
    box = "{x},{y},{width},{height}".format_map(picture["box"])
    call.measure_url("A picture's thumbnail", f"{picture['image']}/{box}/^!256,256/0/default.jpg")
    call.measure_url("A page's thumbnail", f"{picture['image']}/full/!256,256/0/default.jpg")
    call.measure_url("A tile", f"{picture['image']}/0,0,512,512/512,512/0/default.jpg")
    call.measure_url("An image's information", f"{picture['image']}/info.json")


def search_pictures(call: TimedCaller, sampler: Sampler) -> None:
    (picture,) = sampler.sample_pictures(1)
    query = {"picture": picture["id"]}
    for likeness in ("subject", "style", "colour", "copy"):
        call(f"Search: {likeness}", **query, likeness=likeness)
    call("Search: in a document", **query, documents=[sampler.choose_book()])
    call("Search: among a tag", **query, tags=[sampler.choose_tag()])
    call("Search: by details", **query, details={"place": sampler.create_name()})
    call("Search: like a tag", like_tags=[sampler.choose_tag()])
    call("Search: new words", text=f"a stag {sampler.create_name()}")
    call("Search: a box", page=picture["page"], box=picture["box"])
    call("Search: an upload", upload=call("UploadImage", sampler.choose_scan())["id"])
    call("DrawMap", query=query)
    call("FilterVisible", pages=[picture["page"]], pictures=[picture["id"]])


def refine_session(call: TimedCaller, sampler: Sampler) -> None:
    (picture,) = sampler.sample_pictures(1)
    session = call("CreateSession", picture=picture["id"])
    target = {"session": session["id"]}
    for judged in (slice(10), slice(10, 20)):
        hits = [hit["picture"]["id"] for hit in session["hits"][judged]]
        session = call("GiveFeedback", **target, relevant=hits[::2], irrelevant=hits[1::2])
    call("UndoFeedback", **target)
    call("GetSession", **target)
    call("OfferNext", **target, tags=[sampler.choose_tag()])
    call("UndoChange", change=call("Propagate", **target, tags=[sampler.choose_tag()])["id"])


def run_navigator(call: TimedCaller, sampler: Sampler) -> None:
    call("Navigate")
    call("Navigate: two tags", tags=[sampler.choose_tag(), sampler.choose_tag()])
    call("Navigate: a prefix", prefix=sampler.choose_tag()[:5])
    call("ListTaggedPictures")
    call("ListTaggedPictures: a tag", tags=[sampler.choose_tag()])
    call("ListTags")
    call("ListChanges")


def run_tagging(call: TimedCaller, sampler: Sampler) -> None:
    pictures = sampler.sample_pictures(100)
    first, tags = pictures[0], [sampler.create_name()]
    for level, target_id in (("Picture", "id"), ("Page", "page"), ("Document", "document")):
        target = {level.lower(): first[target_id]}
        call(f"Tag{level}", **target, tags=tags)
        call(f"List{level}Tags", **target)
        call(f"Untag{level}", **target, tags=tags)
    call("ListChanges: of a picture", place=first["id"])
    ids = [picture["id"] for picture in pictures]
    call("TagPictures: a hundred", pictures=ids, tags=tags)
    call("UntagPictures: a hundred", pictures=ids, tags=tags)
    call("CreateTag", name=(other := sampler.create_name()))
    call("UpdateTag", tag=other, description="Another")
    call("MergeTags", tags=tags, into=other)
    call("DeleteTag", tag=other)


def run_suggestion_review(call: TimedCaller, sampler: Sampler) -> None:
    """Each request follows a change, so that no cached model is used."""
    name, (first, second) = sampler.choose_tag(), sampler.sample_pictures(2)
    call("SuggestTags", picture=first["id"])
    call("ListQueue", tag=name)
    change = call("ReviewSuggestions", tag=name, accepted=[first["id"]], rejected=[second["id"]])
    call("UndoChange", change=change["id"])


def write_commentaries(call: TimedCaller, sampler: Sampler) -> None:
    (picture,) = sampler.sample_pictures(1)
    text = "A stag drinks at a fountain, while two hounds run through the border."
    for level, target_id in (("Picture", picture["id"]), ("Page", picture["page"])):
        change = call(f"CommentOn{level}", **{level.lower(): target_id}, text=text)
        call(f"Get{level}Commentary", **{level.lower(): target_id})
        call("SearchTexts", words="hounds")
        call("UndoChange", change=change["id"])


def write_piles_and_notes(call: TimedCaller, sampler: Sampler) -> None:
    first, *ids = (picture["id"] for picture in sampler.sample_pictures(30))
    pile = call("CreatePile", name=sampler.create_name(), pictures=ids)["id"]
    call("UpdatePile", pile=pile, add=[first])
    call("GetPile", pile=pile)
    call("ListPiles")
    call("Export: a pile as CSV", pile=pile)
    call("Export: a pile's crops", pile=pile, format="crops")
    call("DeletePile", pile=pile)
    call("RestorePile", pile=pile)
    call("DeletePile", pile=pile)
    note = call("CreateNote", picture=first, text="A hare?")["id"]
    call("UpdateNote", note=note, shared=True)
    call("ListPictureNotes", picture=first)
    call("ListNotes")
    call("GetNote", note=note)
    call("DeleteNote", note=note)
    call("RestoreNote", note=note)
    call("DeleteNote", note=note)


def search_glyphs(call: TimedCaller, sampler: Sampler) -> None:
    page = sampler.random.choice(
        sampler.untimed("ListPages", document=sampler.glyph_document_id)["pages"]
    )["id"]
    glyph_page = call("ListGlyphs", page=page)
    start = sampler.random.randrange(len(glyph_page["glyphs"]) - 2)
    boxes = [glyph["box"] for glyph in glyph_page["glyphs"][start : start + 2]]
    call("SearchGlyphs", page=page, boxes=boxes)
    call("CorrectGlyphs", page=page, version=glyph_page["version"], remove=[start], add=boxes[:1])


JOBS = {
    "browse": run_browsing,
    "search": search_pictures,
    "refine": refine_session,
    "navigate": run_navigator,
    "tag": run_tagging,
    "review": run_suggestion_review,
    "comment": write_commentaries,
    "collect": write_piles_and_notes,
    "read": search_glyphs,
}
