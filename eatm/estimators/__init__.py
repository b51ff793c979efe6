"""The estimators: thin classes over the stages."""
