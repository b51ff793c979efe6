"""From labelled sentences to a template: patterns, slots and matching."""
