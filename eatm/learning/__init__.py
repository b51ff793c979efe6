"""Learning a template from end to end, and the folder that a run leaves."""
