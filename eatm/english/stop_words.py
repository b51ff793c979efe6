"""Stop words: the words that the model leaves out."""

# Function words only. spaCy's English list also has "made", "became", "first" and "name",
# which carry aspects.
_WORDS = """
    a an the this that these those each every either neither some any no all both such other another
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves
    who whom whose which what when where why how whoever whatever whenever wherever
    am is are was were be been being have has had having do does did doing
    can could may might must shall should will would 's 're 've 'd 'll 'm n't not nor
    about above across after against along among amongst around as at before behind below beneath beside
    besides between beyond by despite down during except for from in inside into of off on onto out over
    per since than through throughout till to toward towards under until up upon via with within without
    and but or so yet if because although though unless whereas whether while whilst
    also again already even ever here there then thus hence however therefore moreover just only
    very too quite rather more most much many few several own same
"""


STOP_WORDS = frozenset(_WORDS.split())
