"""The names that CSV headings and manifest metadata use for each field, in order of preference."""

import re
from collections.abc import Sequence

from drollery_core.text.normalization import strip_accents

_ALIASES = {
    "identifier": "identifier, external id, object id, id, record id, document",
    "title": "title, object title, titel, titre, titolo, object name, name",
    "shelfmark": "shelfmark, call number, callnr, classmark, accession number, object number, "
    "museum number, inventory number, inventory no, inv no, reference, reference code, signatur, "
    "inventarnummer, cote, segnatura",
    "date": "date, object date, date text, display date, date created, date of origin, dating, "
    "dated, date issued, publication date, publish date, publication creation, created published, "
    "datierung, datum, entstehungsjahr, erscheinungsjahr, datation, datazione, data, year, jahr, "
    "annee, anno",
    "earliest": "earliest, earliest date, object begin date, begin date, date from, year from",
    "latest": "latest, latest date, object end date, end date, date to, year to",
    "place": "place of origin, place made, entstehungsort, place of publication, "
    "erscheinungsort, place, origin, ort, lieu, luogo, city, country",
    "maker": "maker, artist, artist maker, artist display name, creator, author, author creator, "
    "illuminator, photographer, kunstler, autor, verfasser, artiste, auteur, artista, autore",
    "medium": "medium, material, materials, materials techniques, technique, technik, tecnica",
    "summary": "summary, description, beschreibung, descrizione",
    "rights": "rights, licence, license, rights statement, rights and use, "
    "rights and reproduction, copyright, lizenz, rechte, droits, diritti",
    "attribution": "attribution, credit, credit line",
    "homepage": "homepage, link resource, permalink, link, url",
    "image": "image url, image link, thumbnail url",
    "file": "file, file name, image file, image, datei, dateiname, fichier",
}


def normalize_heading(name: str) -> str:
    """Return the same key for "dateText", "Date text" and "date_text"."""
    return re.sub(r"[\W_]", "", strip_accents(name))


_NORMALIZED_ALIASES = {
    field: [normalize_heading(name) for name in names.split(",")]
    for field, names in _ALIASES.items()
}


def is_alias_of(name: str, field: str) -> bool:
    return normalize_heading(name) in _NORMALIZED_ALIASES[field]


def map_fields_to_indices(names: Sequence[str]) -> dict[str, int]:
    """Map each field that has an alias in `names` to the index of its most preferred alias."""
    keys = [normalize_heading(name) for name in names]
    indices = {
        f: [keys.index(k) for k in aliases if k in keys]
        for f, aliases in _NORMALIZED_ALIASES.items()
    }
    return {field: matches[0] for field, matches in indices.items() if matches}
