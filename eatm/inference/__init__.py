"""Samplers for the entity-aspect model."""
