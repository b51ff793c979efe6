# A summary template. Edit it, then run: eatm apply template=FOLDER input=FILE
# Aspects:  rename, reorder or delete them, but keep their ids. To merge two, give them the same name.
# Patterns: delete some, or type your own on one line:  - ENT serves {cuisine}
# Slots:    each name is a column of facts.csv. Rename a slot in both `text` and `slots`.
#           Types: date, person, organisation, place, work, quantity, other.
#           Hold a slot to a list with  values: [cheap, moderate]  or to a shape with  regex: '[A-Z]{3}'
#           A name whose slots all have `rare: true` gets a column only with rare_fields=true.
# Variants: other wordings of a pattern, one to a line, with some or all of its slots.
# Sets:     a constant that a pattern gives wherever it matches:  sets: {family_friendly: yes}
# Fingerprint, by which `eatm learn` tells whether this file was edited: 5ead3a0628b9
format_version: 2
aspects:

- id: 0
  name: height and dogs
  words: [tower, founded, metres, opened, dogs, height, welcomes, painted, admit]
  patterns:
  - id: '0.1'
    text: ENT is a {type} in {location}
    support: 14
    slots:
    - {name: type, type: other, examples: [tower]}
    - {name: location, type: place, examples: [Leeds, Chicago, Denver, Dublin]}
    variants:
    - ENT is a {type}
  - id: '0.2'
    text: ENT was founded by {founded_by}
    support: 14
    slots:
    - {name: founded_by, type: person, examples: [Helen Garrow, Anna Mercer, Ida Brell, Peter Mercer, Peter Toller]}
  - id: '0.3'
    text: ENT was painted by {painted_by} in {painted_date}
    support: 13
    slots:
    - {name: painted_by, type: person, examples: [Ida Toller, Tom Toller, Tom Lindt, Laura Marsh, Tom Garrow]}
    - {name: painted_date, type: date, examples: ['1908', '1941', '1987', '1984', '1950']}
    variants:
    - ENT was painted by {painted_by}
    - ENT was painted in {painted_date}
  - id: '0.4'
    text: ENT opened on {opened_date}
    support: 13
    slots:
    - {name: opened_date, type: date, examples: [17 May 1901, 4 May 1947, 27 March 1944, 16 March 1861, 17 March 1909]}
