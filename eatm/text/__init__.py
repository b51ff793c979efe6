"""From files to documents, spaCy parses (cached) and an encoded corpus."""
