"""Reading new descriptions with a template: their facts, and the table of them."""
