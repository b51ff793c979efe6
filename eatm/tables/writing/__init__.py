"""From rows of facts to descriptions: headings -> fact_rows -> covering -> predicates -> composing."""
