"""From documents to spaCy parses (cached) and an encoded corpus."""
