"""Builds the assignments and keywords of responses from the projection."""

from collections.abc import Iterable, Iterator, Sequence

from google.protobuf.timestamp_pb2 import Timestamp

from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.records_pb2 import Maker
from drollery_core.stubs.tags_pb2 import Assignment, Keyword
from drollery_core.text.normalization import build_comparison_key
from drollery_tags.domain.hierarchy import Node
from drollery_tags.domain.keyword_index import format_keyword_id
from drollery_tags.domain.projection import TagAssertion, TagProjection, get_doubt
from drollery_tags.domain.vocabulary import Tag


def build_assignments(
    projection: TagProjection, nodes: Iterable[Node], caller: Caller
) -> Iterator[Assignment]:
    for node in nodes:
        for tag, assertions in get_node_tags(projection, node).items():
            yield build_assignment(projection, node, tag, assertions, caller)


def get_node_tags(projection: TagProjection, node: Node) -> dict[Tag, list[TagAssertion]]:
    """Return the node's own tags in order of assignment, each with its active assertions."""
    vocabulary = projection.get_vocabulary(projection.hierarchy.get_museum(node))
    by_tag: dict[Tag, list[TagAssertion]] = {}
    for tag_id, assertions in projection.get_active_assertions(node.id).items():
        if tag := vocabulary.by_id.get(tag_id):
            by_tag.setdefault(tag, []).extend(assertions)
    return by_tag


def list_pending_keywords(projection: TagProjection, page: Node) -> list[Keyword]:
    """Return the keywords of `page`, except those that name one of its tags or a deleted tag."""
    vocabulary = projection.get_vocabulary(projection.hierarchy.get_museum(page))
    tags = get_node_tags(projection, page)
    return [
        Keyword(id=format_keyword_id(word), name=word)
        for word in projection.keywords.list_words(page.id)
        if vocabulary.find(word) not in tags
        and not vocabulary.is_deleted_key(build_comparison_key(word))
    ]


def build_assignment(
    projection: TagProjection,
    node: Node,
    tag: Tag,
    assertions: Sequence[TagAssertion],
    caller: Caller,
) -> Assignment:
    first = assertions[0]
    has_source = first.source != node.id and projection.hierarchy.filter_visible_pictures(
        [first.source], caller
    )
    return Assignment(
        id=tag.id,
        name=tag.name,
        level=node.level,
        place=node.id,
        change=first.origin.change,
        action=first.origin.action,
        made_by=Maker(account=first.origin.account, model=first.origin.model),
        source=first.source if has_source else "",
        doubt=get_doubt(assertions),
        create_time=Timestamp(seconds=first.origin.seconds),
        description=tag.description,
        link=tag.link,
        group=tag.group,
    )
