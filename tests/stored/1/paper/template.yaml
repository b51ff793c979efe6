# A summary template. Edit it, then run: eatm apply template=FOLDER input=FILE
# Aspects:  rename, reorder or delete them, but keep their ids. To merge two, give them the same name.
# Patterns: delete some, or type your own on one line:  - ENT serves {cuisine}
# Slots:    each name is a column of facts.csv. Rename a slot in both `text` and `slots`.
#           Types: date, person, organisation, place, work, quantity, other.
# Fingerprint, by which `eatm learn` tells whether this file was edited: 2d999d289d6b
format_version: 1
aspects:

- id: 0
  name: university
  words: [university, phd, professor, studied, physics, graduated, astronomy, son, joined, observatory]
  patterns: []

- id: 1
  name: overview
  words: [known, '2', work, prize, awarded, sur, june, retired, named, english]
  patterns: []

- id: 2
  name: research
  words: [elected, academy, discovered, stars, fellow, sciences, science, variable, '1972', comets]
  patterns:
  - id: '2.1'
    text: ENT was elected in
    support: 3
    slots: []
  - id: '2.2'
    text: ENT discovered
    support: 3
    slots: []
