"""A reference model of what curators' calls must leave. It recomputes everything from lists."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Region:
    box: tuple
    """Left and right edge; all regions have the same height."""
    absorbed: tuple = ()


@dataclass
class Correction:
    author: int
    before: dict
    """Each picture that it changed, with its earlier `Region`, or None if it added the picture."""


@dataclass
class Write:
    """One picture's part of a change: a tag given or removed, or a commentary."""

    change: str
    picture: str
    overrides: tuple
    """The pictures that were merged into `picture` at the time."""
    tag: int | None = None
    present: bool = True
    text: str | None = None


@dataclass
class Model:
    regions: dict = field(default_factory=dict)
    corrections: list = field(default_factory=list)
    changes: list = field(default_factory=list)
    """The ids of the changes that are not undone, oldest first."""
    writes: list = field(default_factory=list)
    names: list = field(default_factory=list)
    """A change (or None for the first name), a tag's index and a name."""
    notes: dict = field(default_factory=dict)
    """By id: the author, the picture and the text."""
    favourites: tuple = field(default_factory=lambda: ([], []))
    annotators: set = field(default_factory=set)
    """Pairs of a picture and a curator who has tagged it or written on it."""
    source_values: dict = field(default_factory=dict)
    curator_values: dict = field(default_factory=dict)

    def correct(self, author, regions):
        """Set each of `regions`, or remove those that are None."""
        self.corrections.append(Correction(author, {p: self.regions.get(p) for p in regions}))
        self._set_regions(regions)

    def find_undoable_correction(self, author):
        """Return the author's last correction, unless its undo would damage later work."""
        later_ids = set()
        for correction in reversed(self.corrections):
            if correction.author == author:
                added = {(p, 1 - author) for p, region in correction.before.items() if not region}
                is_blocked = later_ids & correction.before.keys() or added & self.annotators
                return None if is_blocked else correction
            later_ids |= correction.before.keys()
        return None

    def undo_correction(self, correction):
        self.corrections = [other for other in self.corrections if other is not correction]
        self._set_regions(correction.before)

    def add_change(self, change, pictures=(), **values):
        """A repeated request returns the earlier change, which the model has already."""
        if change and change not in self.changes:
            self.changes.append(change)
            self.writes += [Write(change, p, self.regions[p].absorbed, **values) for p in pictures]

    def copy_tags(self, source, part):
        self.writes += [Write(w.change, part, (), w.tag) for w in self._list_tag_writes(source)]

    def list_names(self, tag):
        """Return the tag's former names, and last its current one."""
        return [n for c, t, n in self.names if t == tag and (c is None or c in self.changes)]

    def get_tags(self, picture):
        return sorted({self.list_names(write.tag)[-1] for write in self._list_tag_writes(picture)})

    def get_commentary(self, picture):
        writes = [w for w in self._list_writes(picture) if w.text is not None]
        latest = {write.picture: write for write in writes}
        texts = [
            latest[member].text
            for member in self.list_members(picture)
            if member in latest and not self._is_overridden(latest[member], latest.values())
        ]
        return "\n".join(filter(None, texts))

    def get_notes(self, picture, author):
        members = self.list_members(picture)
        return sorted(text for a, p, text in self.notes.values() if a == author and p in members)

    def get_favourites(self, author):
        survivors = {m: picture for picture in self.regions for m in self.list_members(picture)}
        return list(dict.fromkeys(survivors[p] for p in self.favourites[author] if p in survivors))

    def get_document_values(self):
        return self.source_values | self.curator_values

    def list_members(self, picture):
        return (picture, *self.regions[picture].absorbed)

    def _set_regions(self, regions):
        self.regions = {p: region for p, region in (self.regions | regions).items() if region}

    def _list_writes(self, picture):
        members = self.list_members(picture)
        writes = [w for w in self.writes if w.change in self.changes and w.picture in members]
        return sorted(writes, key=self._get_order)

    def _list_tag_writes(self, picture):
        """Return the writes that give the picture a tag, and that no later removal cancels."""
        writes = [write for write in self._list_writes(picture) if write.tag is not None]
        return [
            write
            for write in writes
            if write.present
            and not self._is_overridden(
                write, [w for w in writes if w.tag == write.tag and not w.present]
            )
        ]

    def _is_overridden(self, write, others):
        return any(
            self._get_order(other) > self._get_order(write)
            and write.picture in (other.picture, *other.overrides)
            for other in others
        )

    def _get_order(self, write):
        return self.changes.index(write.change)
