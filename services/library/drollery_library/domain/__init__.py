"""Pure functions on pages and documents. They access no storage and emit no events."""
