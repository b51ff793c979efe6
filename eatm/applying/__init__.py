"""Reading new descriptions with a template, and the files that this gives."""
