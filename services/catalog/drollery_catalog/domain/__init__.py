"""Pure parsers and matching rules."""
