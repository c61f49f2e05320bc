"""Lists the differences between two JSON-like values, each with its path."""


def list_differences(expected, actual, path="", *, allow_new_fields=False):
    options = {"allow_new_fields": allow_new_fields}
    if isinstance(expected, dict) and isinstance(actual, dict):
        new_keys = [] if allow_new_fields else [key for key in actual if key not in expected]
        differences = [f"{path}/{key}: unexpected {actual[key]!r:.600}" for key in new_keys]
        for key, value in expected.items():
            if key in actual:
                differences += list_differences(value, actual[key], f"{path}/{key}", **options)
            else:
                differences.append(f"{path}/{key}: missing {value!r:.600}")
        return differences
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        return [
            difference
            for index, items in enumerate(zip(expected, actual, strict=True))
            for difference in list_differences(*items, f"{path}/{index}", **options)
        ]
    if expected == actual:
        return []
    return [f"{path}: expected {_summarize_value(expected)}, got {_summarize_value(actual)}"]


def assert_no_differences(expected, actual, *, allow_new_fields=False):
    differences = list_differences(expected, actual, allow_new_fields=allow_new_fields)
    assert not differences, "\n".join(differences)


def _summarize_value(value):
    """Represent a list of records by their names or ids."""
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        value = [item.get("name") or item.get("text") or item.get("id") or item for item in value]
    return f"{value!r:.600}"
