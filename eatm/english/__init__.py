"""All that knows English: stop words, and the subject entity."""
