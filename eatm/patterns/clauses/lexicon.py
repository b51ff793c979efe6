"""What English calls the things that its common verbs and nouns take, where no suffix would give the word."""

from eatm.patterns.clauses.english import word_set, word_table

# The event that a verb tells of.
EVENTS = word_table("""
    acquisition: acquire, award: win receive award earn share, birth: bear born, closure: close,
    construction: build construct, death: die, description: describe, discovery: discover,
    filming: shoot film, flight: fly, founding: found establish, headquarters: base headquarter,
    location: be locate situate lie find occur, marriage: marry, move: move, opening: open,
    publication: publish, recording: record, sale: sell, service: serve, start: begin start, study: study""")

# Nouns made from verbs. A corpus adds those that it uses itself.
DERIVED = word_set("""
    builder composer creator designer developer director distributor editor founder illustrator manager
    manufacturer narrator operator owner performer producer publisher singer translator writer acquirer
    purchaser addition appearance appointment election formation introduction launch purchase release
    retirement""")

# What a word takes as its object ("marry"), or as the object of a preposition ("marry_to").
ROLES = word_table("""
    affiliation: member_of fellow_of elect_to induct_into,
    alias: know_as know_by call refer_to_as title nickname,
    award: win award receive share earn recipient_of winner_of,
    cast: star,
    contents: contain include consist_of comprise,
    contribution: contribute_to contribution_to,
    creation: develop introduce propose formulate create devise pioneer design build,
    destination: move_to return_to emigrate_to immigrate_to relocate_to go_to travel_to come_to,
    discovery: discover,
    distinction: one_of,
    feature: feature have,
    function: use_as act_as function_as,
    field: study specialize_in specialise_in major_in field_of area_of professor_of lecturer_of bachelor_of
        master_of,
    food: feed_on eat,
    habitat: inhabit,
    headquarters: base_in headquarter_in,
    holding: own operate,
    hometown: raise_in grow_up_in,
    invention: invent inventor_of,
    known_for: know_for note_for remember_for famous_for notable_for renowned_for,
    namesake: name_after name_for,
    native_range: native_to endemic_to indigenous_to,
    network: air_on broadcast_on,
    nomination: nominate_for nomination_for,
    opponent: play_against,
    parent: son_of daughter_of child_of bear_to,
    parent_organisation: subsidiary_of division_of,
    position: serve_as work_as play_as appoint appoint_as elect elect_as become,
    predecessor: succeed replace precede_by,
    preference: prefer,
    product: produce manufacture sell provide offer market manufacturer_of producer_of provider_of maker_of,
    publication: publish write author author_of,
    purpose: use_for design_for intend_for,
    residence: live_in reside_in settle_in,
    role: play portray appear_as star_as role_as role_of voice,
    school: attend study_at educate_at train_at graduate_from graduate_of alumnus_of,
    sibling: brother_of sister_of,
    source: base_on base_upon adapt_from adaptation_of remake_of,
    spouse: marry marry_to married_to,
    subject: work_on focus_on deal_with concern depict explore centre_on center_on revolve_around be_about
        story_of tale_of describe chronicle examine,
    successor: succeed_by replace_by follow_by,
    teacher: student_of pupil_of study_under,
    team: play_for play_with,
    title: name,
    type: species_of kind_of type_of form_of genus_of,
    venture: found establish founder_of co-founder_of,
    work: appear_in star_in perform_in""")
# The type of a role, where spaCy's labels for its names mislead.
TYPES = word_table("""
    other: alias award food contribution creation distinction field known_for nomination position product
    subject title type, organisation: affiliation employer network school team university venture,
    person: cast parent role sibling spouse teacher, work: publication work""")
DEGREES = word_set("degree doctorate diploma phd ph.d. ph.d dphil bachelor master")

DIMENSIONS = word_table("length: long, height: high tall, width: wide, depth: deep, age: old")
DWELLING = word_set("be find grow live occur locate situate lie set stand")
EMPLOYMENT = word_set("work teach serve join be become appoint name elect")
STAFF = word_set("board faculty staff")
MAKERS = ("artist", "author", "writer", "composer")
# In "the state of Ohio" the name is that of the noun, as it is not in "the coast of Maine".
AREAS = word_set("""
    country state province region district county municipality parish city town village island canton
    commune constituency department territory""")
