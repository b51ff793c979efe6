"""From labelled sentences to a template: the subject entity, patterns, slots and matching."""
