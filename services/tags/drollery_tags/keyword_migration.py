"""Converts the words of format 1's commentaries, which were stored as tags, to keywords."""

from collections import defaultdict

from drollery_core.storage.migrations import Migration, create_record_migration
from drollery_core.storage.mongo import Collection
from drollery_core.stubs.changes_pb2 import ACTION_COMMENT, Change
from drollery_tags.domain.vocabulary import Vocabulary


def create_keyword_migrations(changes: Collection[Change]) -> list[Migration]:
    """Each migration reads only what the earlier ones have finished writing, so any can resume."""
    converter = _KeywordConverter(changes)
    has_steps = {"steps.0": {"$exists": True}}
    comments, page_removals = (
        {"action": "comment"},
        {"action": "untag", "pages.0": {"$exists": True}},
    )
    return [
        create_record_migration(
            "keywords-from-steps",
            changes,
            {"$or": [comments, page_removals]} | has_steps,
            converter.convert_steps,
        ),
        create_record_migration(
            "keyword-tags-from-vocabulary",
            changes,
            comments | {"coined.0": {"$exists": True}},
            converter.remove_unused_tags,
        ),
    ]


class _KeywordConverter:
    def __init__(self, changes: Collection[Change]) -> None:
        self._changes = changes
        self._vocabularies: dict[str, Vocabulary] = {}
        self._curated_ids: dict[str, set[str]] = {}

    async def convert_steps(self, change: Change) -> None:
        """A commentary's steps become keywords, and a removal from a page dismisses its keyword."""
        vocabulary = await self._load_vocabulary(change.museum)
        words_by_page: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for step in change.steps:
            for tag_id in step.tags:
                tag = vocabulary.by_id.get(tag_id)
                if name := tag.name if tag else vocabulary.get_deleted_name(tag_id):
                    for page in step.places:
                        words_by_page[page][name] = None
        is_comment = change.action == ACTION_COMMENT
        for page, words in words_by_page.items():
            (change.keywords if is_comment else change.dismissed_keywords).add(
                page=page, words=words
            )
        if is_comment:
            change.ClearField("steps")
            # A new revision makes the change feed send these pages again, without the words.
            (latest,) = await self._changes.find(
                {}, order=["-revision"], limit=1, without=["steps"]
            )
            change.revision = latest.revision + 1
        await self._changes.upsert(change)

    async def remove_unused_tags(self, change: Change) -> None:
        """Keep only the tags that a curator also assigned or edited."""
        curated_ids = await self._load_curated_ids(change.museum)
        curated_tags = [created for created in change.coined if created.tag in curated_ids]
        change.ClearField("coined")
        change.coined.extend(curated_tags)
        await self._changes.upsert(change)

    async def _load_vocabulary(self, museum: str) -> Vocabulary:
        if museum not in self._vocabularies:
            relevant = [{"coined.0": {"$exists": True}}, {"edits.0": {"$exists": True}}]
            changes = await self._changes.find(
                {"museum": museum, "$or": relevant}, without=["steps", "pictures", "keywords"]
            )
            self._vocabularies[museum] = Vocabulary(
                [created for change in changes for created in change.coined],
                {change.number: change.edits for change in changes if not change.undone},
            )
        return self._vocabularies[museum]

    async def _load_curated_ids(self, museum: str) -> set[str]:
        if museum not in self._curated_ids:
            changes = await self._changes.find(
                {"museum": museum, "undone": False, "action": {"$ne": "comment"}},
                without=["steps.places", "pictures"],
            )
            given = (step for change in changes for step in change.steps if not step.absent)
            edits = (edit for change in changes for edit in change.edits)
            self._curated_ids[museum] = {tag for step in given for tag in step.tags} | {
                tag for edit in edits for tag in (edit.tag, edit.merged_into)
            }
        return self._curated_ids[museum]
