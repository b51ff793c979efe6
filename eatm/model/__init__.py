"""The entity-aspect model: corpus tensors, priors, parameters, likelihood and the MAP assignment.

Shapes name A aspects and V words. A word comes from one of A + 2 *sources*: aspect 0 … A − 1,
the background (A), or its document (A + 1). That is the paper's y together with z.
"""
