# A summary template. Edit it, then run: eatm apply template=FOLDER input=FILE
# Aspects:  rename, reorder or delete them, but keep their ids. To merge two, give them the same name.
# Patterns: delete some, or type your own on one line:  - ENT serves {cuisine}
# Slots:    each name is a column of facts.csv. Rename a slot in both `text` and `slots`.
#           Types: date, person, organisation, place, work, quantity, other.
# Fingerprint, by which `eatm learn` tells whether this file was edited: 37a71671e4ed
format_version: 1
aspects:

- id: 0
  name: overview
  words: [astronomer, born, norwegian, pellingworth, discovered, prize, minesawa, '1972', '2', english]
  patterns:
  - id: '0.1'
    text: ENT was a {nationality} {occupation}
    support: 7
    slots:
    - {name: nationality, type: place, examples: [Norwegian, Nigerian, English]}
    - {name: occupation, type: other, examples: [astronomer, radio astronomer, clergyman]}
  - id: '0.2'
    text: ENT was born on {birth_date}
    support: 6
    slots:
    - {name: birth_date, type: date, examples: [4 March 1921, 12 June 1968, 9 January 1741]}
  - id: '0.3'
    text: ENT died on {death_date}
    support: 5
    slots:
    - {name: death_date, type: date, examples: [6 February 1884, 17 October 2003, 2 May 1812]}
  - id: '0.4'
    text: ENT was awarded {award} in {award_date}
    support: 2
    slots:
    - {name: award, type: other, examples: [Amanogawa Prize, Cruz del Sur Prize]}
    - {name: award_date, type: date, examples: ['2006', '2021']}
  - id: '0.5'
    text: ENT is known for their work on {known_for}
    support: 2
    slots:
    - {name: known_for, type: other, examples: [solar prominences, exoplanets]}
  - id: '0.6'
    text: ENT studies {field}
    support: 2
    slots:
    - {name: field, type: other, examples: [star formation, astronomy]}

- id: 1
  name: education
  words: [university, born, studied, joined, physics, focuses, complained, slept, '1989', '2019']
  patterns:
  - id: '1.1'
    text: ENT received a PhD from {university} in {phd_date}
    support: 3
    slots:
    - {name: university, type: organisation, examples: [University of Manchester, University of Tokyo, University of Geneva]}
    - {name: phd_date, type: date, examples: ['1997', '1983', '2010']}
  - id: '1.2'
    text: ENT was born in {birth_place}
    support: 4
    slots:
    - {name: birth_place, type: place, examples: [Bodø, Halifax, Sendai]}

- id: 2
  name: death
  words: [university, professor, died, '1964', '1988', '1770', roof, water, fellowship, des]
  patterns: []
