"""The engines that fit the entity-aspect model, and the measures of a fit. Start at `engines`."""
