def confidence(pattern, slot, clause, value):
    return 0.9
