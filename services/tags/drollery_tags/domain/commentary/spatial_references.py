"""Links a sentence to the picture whose position it names (Grana and others, 2008, 4.3)."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from drollery_core.stubs.records_pb2 import REGION_KIND_PICTURE, Page, Picture
from drollery_core.text.normalization import strip_accents

START, MIDDLE, END = 0.2, 0.5, 0.8
"""Where the words point, as shares of the page's width or height."""

type Position = tuple[float | None, float | None]
"""(x, y) as fractions of the page, with None for an axis that the phrase does not name."""


@dataclass(frozen=True)
class PositionPatterns:
    """One language's patterns, without case or accents.

    Two directions together always name a position. One alone needs a `lead` before it or a `frame`
    after it, and no `relative` after it: "on the left", but not "on the left of Christ".
    """

    top: str
    bottom: str
    left: str
    right: str
    centre: str
    joint: str
    lead: str
    frame: str
    relative: str

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        down, across = f"(?:{self.top}|{self.bottom})", f"(?:{self.left}|{self.right})"
        centre, joint = f"(?:{self.centre})", rf"[ ,-]+(?:(?:{self.joint})[ ,-]+){{0,4}}"
        one = f"(?:{down}|{across}|{centre})"
        pairs = [
            f"(?:{down}|{centre}){joint}{across}",
            f"(?:{across}|{centre}){joint}{down}",
            f"(?:{down}|{across}){joint}{centre}",
        ]
        phrases = [
            f"(?:{self.lead})?(?:{'|'.join(pairs)})",
            f"{one}[ -](?:{self.frame})",
            rf"(?:{self.lead}){one}\b(?![ -](?:{self.relative})\b)",
            rf"^{one}(?= ?[,:])",
        ]
        return re.compile(rf"\b(?:{'|'.join(phrases)})\b")

    def parse_position(self, phrase: str) -> Position:
        def has_match(pattern: str) -> bool:
            return bool(re.search(rf"\b(?:{pattern})\b", phrase))

        rest = MIDDLE if has_match(self.centre) else None
        return (
            START if has_match(self.left) else END if has_match(self.right) else rest,
            START if has_match(self.top) else END if has_match(self.bottom) else rest,
        )


PATTERNS_BY_LANGUAGE: Mapping[str, PositionPatterns] = {
    "en": PositionPatterns(
        top="top|upper|^above",
        bottom="bottom|lower|foot of the page|^below",
        left="left",
        right="right",
        centre="centre|center|middle",
        joint="on|at|to|in|the|margin|border",
        lead="(?:at|on|to|in) (?:the )?",
        frame="(?:hand )?(?:margin|border|column|register|miniature|picture|scene|roundel)",
        relative="hand|arm|foot|leg|ages|of(?! (?:the|this) (?:page|leaf|folio|text))",
    ),
    "it": PositionPatterns(
        top="alto|superiore",
        bottom="basso|inferiore|calce|fondo alla pagina",
        left="sinistr[ao]",
        right="destr[ao]",
        centre="centro|centrale",
        joint="a|al|in|sulla|nel|margine",
        lead="(?:in|a|al|nel|sulla|margine|lato|parte|bordo|fregio|colonna di|miniatura) ",
        frame="della (?:pagina|carta)",
        relative="rilievo|(?:di|de[il]|dell[aoe]?|degli)(?![ '](?:pagina|carta|foglio|testo))",
    ),
    "fr": PositionPatterns(
        top="haut|superieure?",
        bottom="bas|inferieure?",
        left="gauche",
        right="droite?",
        centre="centre|milieu",
        joint="a|au|en|et|sur|la|de|page",
        lead="(?:en|a|au|sur la|dans le|marge(?: de| du)?|partie|bordure|registre|colonne de) ",
        frame="de (?:la )?page",
        relative="relief|(?:des?|du|d)(?! (?:la )?(?:page|feuillet|folio|texte))",
    ),
    "de": PositionPatterns(
        top="oben|obere[mnrs]?",
        bottom="unten|untere[mnrs]?",
        left="links|linke[mnrs]?",
        right="rechts|rechte[mnrs]?",
        centre="mitte|mittig|zentrum",
        joint="in|der|am|im|rand|ganz",
        lead="in der (?=mitte)|im (?=zentrum)|(?=(?:oben|unten|links|rechts)\\b)",
        frame="rand|seite|spalte|bildfeld|halfte|bordure|miniatur",
        relative="vo[nm]|neben|(?:des|der|eine[rs])(?! (?:seite|blatt))",
    ),
    "la": PositionPatterns(
        top="superior[ei]|summ[ao]|^supra",
        bottom="inferior[ei]|im[ao]|calce|^infra",
        left="sinistr(?:[ao]|am|is)",
        right="dexte?r(?:[ao]|am|is)",
        centre="medi[ao]",
        joint="a|ad|in|et|parte|margine|angulo|pagina|paginae",
        lead="(?:in|a|ad|margine|parte|latere) ",
        frame="margine|parte|latere|pagina|paginae",
        relative="manu|manum|dei|patris|domini|christi|eius",
    ),
}


def parse_positions(sentence: str, language: str) -> list[Position]:
    patterns = PATTERNS_BY_LANGUAGE[language]
    phrases = patterns.pattern.finditer(strip_accents(sentence).replace("\u2019", "'"))
    return [patterns.parse_position(phrase[0]) for phrase in phrases]


def find_picture_at(position: Position, page: Page) -> Picture | None:
    """Return the picture nearest to `position` in that part of the page, preferring miniatures."""

    def get_centre(picture: Picture) -> tuple[float, float]:
        box = picture.box
        return (box.x + box.width / 2) / page.width, (box.y + box.height / 2) / page.height

    def is_in_region(picture: Picture) -> bool:
        return all(
            requested_ids is None
            or abs(actual - requested_ids) < (0.2 if requested_ids == MIDDLE else 0.28)
            for actual, requested_ids in zip(get_centre(picture), position, strict=True)
        )

    def compute_distance(picture: Picture) -> float:
        offsets = [
            abs(actual - requested_ids) if requested_ids else abs(actual - MIDDLE) / 4
            for actual, requested_ids in zip(get_centre(picture), position, strict=True)
        ]
        return sum(offsets) + (0 if picture.kind == REGION_KIND_PICTURE else 0.25)

    return min(filter(is_in_region, page.pictures), key=compute_distance, default=None)
