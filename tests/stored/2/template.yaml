# A summary template. Edit it, then run: eatm apply template=FOLDER input=FILE
# Aspects:  rename, reorder or delete them, but keep their ids. To merge two, give them the same name.
# Patterns: delete some, or type your own on one line:  - ENT serves {cuisine}
# Slots:    each name is a column of facts.csv. Rename a slot in both `text` and `slots`.
#           Types: date, person, organisation, place, work, quantity, other.
#           Hold a slot to a list with  values: [cheap, moderate]  or to a shape with  regex: '[A-Z]{3}'
#           A name whose slots all have `rare: true` gets a column only with rare_fields=true.
# Variants: other wordings of a pattern, one to a line, with some or all of its slots.
# Sets:     a constant that a pattern gives wherever it matches:  sets: {family_friendly: yes}
# Fingerprint, by which `eatm learn` tells whether this file was edited: d79e8f70a5ef
format_version: 2
aspects:

- id: 0
  name: basics
  words: []
  patterns:
  - id: '0.1'
    text: ENT was founded by {founder} in {year}
    support: 14
    slots:
    - {name: founder, type: person, examples: [Ida Voss]}
    - {name: year, type: date, examples: [], regex: '\d{4}', rare: true}
    variants:
    - '{founder} founded ENT'
    - ENT was opened by {founder} in {year}
  - id: typed.1
    text: ENT has {price} prices
    support: 0
    slots:
    - {name: price, type: other, examples: [], values: [cheap, moderate]}
  - id: typed.2
    text: ENT is family friendly
    support: 0
    slots: []
    sets: {family_friendly: 'yes', code: '007'}
