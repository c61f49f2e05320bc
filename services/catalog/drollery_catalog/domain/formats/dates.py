"""Parses free-text catalogue dates into year ranges."""

import re
from collections.abc import Iterator

from drollery_core.text.normalization import strip_accents

MAX_YEAR = 2200

_NUMBER = r"(?:\d{1,2}|[ivx]{1,5})"
_ORDINAL = r"(?:st|nd|rd|th|eme|er|de|e|o|\.)?"
_CENTURIES = re.compile(
    rf"\b(?:({_NUMBER}){_ORDINAL} ?(?:[-/]|or|to|and) ?(?:early |mid[- ]|late )?)?"
    rf"({_NUMBER}){_ORDINAL}[ -]?"
    r"(?:centur\w+|cent\b|c\b(?!\.? ?\d)|jh|jahrh|siecle|secolo|eeuw|世[紀纪])"
    rf"|\b(?:s|saec|sec|secolo|siglo)\b\.? ?(?:([ivx]{{1,5}}) ?[-/] ?)?([ivx]{{1,5}})\b"
)
_CENTURY_PARTS = {
    r"(first|1st|1\.|erste|premiere|prima) (half|halfte|moitie|meta)": (0, 49),
    r"(second|2nd|2\.|zweite|seconde|seconda) (half|halfte|moitie|meta)": (50, 99),
    r"(first|1st) quarter": (0, 24),
    r"(second|2nd) quarter": (25, 49),
    r"(third|3rd) quarter": (50, 74),
    r"(fourth|4th|last) quarter": (75, 99),
    r"early|anfang|debut|inizio|in\.": (0, 33),
    r"mid|middle|mitte|milieu|meta|med\.": (33, 66),
    r"late|end|ende|fin|fine|ex\.": (66, 99),
}
_BCE = re.compile(r"(?<![a-z])(?:b\.? ?c\.?e?|v\. ?chr|av\. ?j|a\. ?c)\b")
_CE = re.compile(r"(?<![a-z.])(?:a\.? ?d|c\.?e|n\. ?chr)\b")
_YEARS = re.compile(
    r"(?<![\w.])(?:(?P<century>\d\d)(?:--|\?\?|uu|xx|00'?s)|(?P<decade>\d{3})(?:0'?s|[ux]\b|-(?=[?\]]|$)))"
    r"|(?<![\d])(?P<year>\d{3,4})(?:[-/](?P<end>\d\d?)\b)?(?![\da-z])"
)


def parse_year_range(date: str) -> tuple[int, int] | None:
    """Return the earliest and latest year in `date`. Years BCE are negative."""
    text = re.sub(r" ?[\u2010-\u2015\u2212] ?| - ", "-", strip_accents(date[:300]))
    if number := re.fullmatch(r"(-?(?:[12][., ']\d{3}|\d{1,5}))(?:[.,]0{1,2})?", text):
        years = [int(re.sub(r"[., ']", "", number[1]))]
    elif iso := re.fullmatch(r"(-?\d{4})(-?)(?:0[1-9]|1[0-2])\2[0-3]\d(?:t.*)?", text):
        years = [int(iso[1])]
    elif re.fullmatch(r"\d\.\d{3,}e\+0?3", text):
        years = [round(float(text))]
    else:
        years = _parse_signed_years(_strip_irrelevant_parts(text))
    years = [year for year in years if year and year <= MAX_YEAR]
    return (min(years), max(years)) if years else None


def _strip_irrelevant_parts(text: str) -> str:
    """Remove days, times, Hijri years, and later events such as reprints."""
    text = re.sub(r"\b(\d{4})([-/.])\d\d?\2\d\d?(?::?[t ]\d\d:[\d:.+z]+)?", r"\1", text)
    text = re.sub(r"\b\d\d?([-/.])\d\d?\1(\d{4})", r"\2", text)
    text = re.sub(r"\ba\.? ?h\.? ?[\d-]+|[\d-]+ ?a\.? ?h\b", " ", text)
    return re.sub(r"(?<=\d)[,;] \??(?:re)?(?:printed|cast|published|exhibited|worked).*", "", text)


def _parse_signed_years(text: str) -> list[int]:
    if not (bce_markers := list(_BCE.finditer(text))):
        return list(_iterate_years(text, has_era=bool(_CE.search(text))))
    before, after = text[: bce_markers[-1].start()], text[bce_markers[-1].end() :]
    return [-year for year in _iterate_years(before, has_era=True)] + list(
        _iterate_years(after, has_era=True)
    )


def _iterate_years(text: str, *, has_era: bool) -> Iterator[int]:
    """`has_era` means that the date names an era, so one or two digits can be a year."""
    matches = list(_YEARS.finditer(text))
    centuries = [_parse_numeral(n) for match in _CENTURIES.findall(text) for n in match if n]
    if centuries and not matches:
        parts = [
            part
            for pattern, part in _CENTURY_PARTS.items()
            if re.search(rf"\b({pattern})(?!\w)", text)
        ]
        first, last = parts[0] if len(parts) == len(centuries) == 1 else (0, 99)
        yield max((min(centuries) - 1) * 100 + first, 1)
        yield (max(centuries) - 1) * 100 + last
    elif has_era and not _CE.search(text):
        yield from map(int, re.findall(r"\b\d{1,5}\b", text.replace(",", "")))
    elif matches:
        for match in matches:
            yield from _get_match_range(match)
    elif has_era:
        yield from map(int, re.findall(r"\b\d\d?\b", text))


def _get_match_range(match: re.Match[str]) -> tuple[int, int]:
    if match["century"]:
        return int(match["century"]) * 100, int(match["century"]) * 100 + 99
    if match["decade"]:
        return int(match["decade"]) * 10, int(match["decade"]) * 10 + 9
    year, end = match["year"], match["end"] or ""
    # An end that would come before the start, as in 1826-07, is a month.
    return int(year), max(int(year), int(year[: len(year) - len(end)] + end))


def _parse_numeral(text: str) -> int:
    if text.isdecimal():
        return int(text)
    values = [{"i": 1, "v": 5, "x": 10}[letter] for letter in text]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))
