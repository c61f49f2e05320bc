"""Warns when an import is waiting for storage space."""

import time
from contextlib import suppress

from drollery import output
from drollery.client import Client
from drollery_core.errors import ForbiddenError

CHECK_INTERVAL_SECONDS = 3


class ShortageReporter:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._was_full = False
        self._next_check_time = time.monotonic() + CHECK_INTERVAL_SECONDS

    def report_change(self) -> None:
        """Call in a polling loop. It queries the status at most every CHECK_INTERVAL_SECONDS."""
        if time.monotonic() < self._next_check_time:
            return
        self._next_check_time = time.monotonic() + CHECK_INTERVAL_SECONDS
        with suppress(ForbiddenError):  # An API key may lack the scope.
            shortage = self._client.get_status().storage_shortage
            if shortage and not self._was_full:
                output.print_warning(f"{shortage} The import then continues.")
            self._was_full = bool(shortage)
