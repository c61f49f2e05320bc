"""Jobs that import, correct and export documents, and administer a museum."""

from benchmarks.operations.interfaces import HttpCaller, TimedCaller
from benchmarks.operations.sampler import Sampler
from tests.catalog.servers import Server
from tests.installation import PASSWORD, wait_until


def run_document_lifecycle(call: TimedCaller, sampler: Sampler) -> None:
    external_id = sampler.create_name()
    document = call("CreateDocument", title="New", kind="pictures", external_id=external_id)["id"]
    target = {"document": document}
    call("PutDocument", external_id=external_id, title="Newer")
    pages = [call("AddPages", sampler.choose_scan(), **target)["pages"][0]["id"] for _ in range(2)]
    sampler.wait_until_processed(document)
    call("UpdateDocument", **target, published=True)
    call("UpdatePage", page=pages[0], label="1r")
    call("OrderPages", **target, pages=list(dict.fromkeys(pages[::-1])))
    call("ImportCommentaries", ("notes.csv", b"page,text\n1r,A crest with a crane\n"), **target)
    _apply_corrections(call, sampler, pages[0])
    annotations = "a.json", sampler.untimed("Export", documents=[document], format="annotations")
    call("ImportDocumentAnnotations", annotations, **target)
    call("ImportAnnotations", annotations)
    call("DeletePage", page=pages[0])
    call("RestorePage", page=pages[0])
    call("RetryPage", page=pages[0])
    sampler.wait_until_processed(document)
    call("DeleteDocument", **target)
    call("ListDocuments: deleted", deleted=True)
    call("RestoreDocument", **target)
    call("DeleteDocument", **target)
    call("EraseDocument", **target)


def _apply_corrections(call: TimedCaller, sampler: Sampler, page: str) -> None:
    left, right = ({"x": x, "y": 0, "width": 30, "height": 60} for x in (0, 30))
    (picture,) = call("DrawPicture", page=page, box=left, kind="initial")["pictures"]
    call("UpdatePicture", picture=picture, box=left | {"width": 60})
    call("UpdatePictureDetails", picture=picture, details={"maker": sampler.create_name()})
    first, second = call("SplitPicture", picture=picture, boxes=[left, right])["pictures"]
    call("MergePictures", picture=first, others=[second])
    revision = call("DeletePicture", picture=first)["page"]["revision"]
    call("UndoCorrection", page=page, revision=revision)
    call("ReviewPage", page=page)


def export_document(call: TimedCaller, sampler: Sampler) -> None:
    (picture,) = sampler.sample_pictures(1)
    target, page = {"document": picture["document"]}, picture["page"]
    call("GetCollection", museum=sampler.museum)
    call("GetManifest", **target)
    call("GetManifestAnnotations", **target)
    call("GetCanvas", page=page)
    call("GetCanvasAnnotations", page=page)
    call("SearchManifest", **target, q=sampler.choose_tag())
    call("CompleteManifestSearch", **target, q="ta")
    call.measure_url("FollowCitation", f"/cite/{page}/{picture['id']}")
    call("ReadFeed")
    for export_format in ("csv", "annotations", "coco"):
        call(
            f"Export: a book as {export_format}",
            documents=[picture["document"]],
            format=export_format,
        )


def import_catalogue(call: TimedCaller, sampler: Sampler) -> None:
    table = (
        f"identifier,title,date\n{(identifier := sampler.create_name())},A psalter,1340\n".encode()
    )
    file = call("UploadCatalogue", ("list.csv", table))["id"]
    call("PreviewImport", file=file)
    target = {"job": call("CreateImport", file=file)["id"]}
    wait_until(lambda: sampler.untimed("GetImport", **target)["state"] == "done")
    for name in ("GetImport", "ListImportItems", "CancelImport", "RetryImport"):
        call(name, **target)
    call("ListImports")
    (document,) = sampler.untimed("ListDocuments", external_id=identifier)["documents"]
    call("GetSourceRecord", document=document["id"])
    sampler.untimed("DeleteDocument", document=document["id"])
    with Server() as server:
        source = call("CreateSource", plan={"url": f"{server.url}/manifest"})["id"]
        call("HarvestSource", source=source)
        call("ListSources")
        call("DeleteSource", source=source)
        server.routes["/hook"] = b""
        target = {"webhook": call("CreateWebhook", url=f"{server.url}/hook")["id"]}
        call("UpdateWebhook", **target, enabled=True)
        call("ListWebhooks")
        for name in ("TestWebhook", "ListWebhookDeliveries", "DeleteWebhook"):
            call(name, **target)


def run_administration(call: TimedCaller, sampler: Sampler) -> None:
    for name in ("GetMe", "GetStatus", "ListParkedWork", "ListProviders", "CreateSignInLink"):
        call(name)
    museum = call("CreateMuseum", name="Another")["id"]
    call("UpdateMuseum", museum=museum, name=sampler.create_name())
    call("GetMuseum", museum=museum)
    key = call("CreateKey", name=sampler.create_name(), scopes=["read"])["id"]
    invitations = [call("CreateInvitation", role="visitor") for _ in range(2)]
    for name in ("ListMuseums", "ListKeys", "ListInvitations", "ListAccounts"):
        call(name)
    call("RevokeKey", key=key)
    call("RevokeInvitation", invitation=invitations[0]["id"])

    member = {"username": sampler.create_name(), "password": PASSWORD}
    account = call("CreateAccount", **member, role="visitor")["id"]
    call("UpdateAccount", account=account, role="curator")
    call("CreateRecoveryLink", account=account)
    anonymous = HttpCaller(sampler.url, "")
    anonymous.milliseconds = call.milliseconds
    anonymous("SignIn", **member)
    anonymous("SetPassword", password=PASSWORD.upper())
    anonymous("SignOut")
    secret = invitations[1]["url"].rpartition("=")[2]
    anonymous("Join", invitation=secret, username=sampler.create_name(), password=PASSWORD)
    call("WithdrawAccount", account=account)
    call("ListWithdrawnAccounts")
    call("ReinstateAccount", account=account)
    call("WithdrawAccount", account=account)


JOBS = {
    "bind": run_document_lifecycle,
    "present": export_document,
    "catalogue": import_catalogue,
    "administer": run_administration,
}
