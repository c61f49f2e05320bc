"""Detects the format of an annotation file, and converts parse errors to InvalidError."""

import json

from drollery_catalog.domain.annotations import coco, web_annotations
from drollery_catalog.domain.annotations.types import AnnotationFile
from drollery_core.errors import InvalidError


def parse_annotation_file(content: bytes) -> AnnotationFile:
    """The parsers assume a valid structure, so malformed input raises built-in exceptions."""
    try:
        root = json.loads(content)
        is_coco = isinstance(root, dict) and "images" in root and "@context" not in root
        return coco.parse_coco(root) if is_coco else web_annotations.parse_web_annotations(root)
    except KeyError as error:
        raise InvalidError(f"The file is incomplete: it lacks the key {error}.") from error
    except UnicodeError as error:
        raise InvalidError("The file is not valid Unicode. Save it as UTF-8.") from error
    except json.JSONDecodeError as error:
        raise InvalidError(f"The file is not JSON: {error}.") from error
    except (TypeError, AttributeError) as error:
        raise InvalidError(
            f"The file has a null, or a value of the wrong type: {error}."
        ) from error
    except (OSError, ValueError, OverflowError, RecursionError) as error:
        raise InvalidError(
            f"The file cannot be read as Web Annotations or COCO: {error}."
        ) from error
