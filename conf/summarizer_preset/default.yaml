# @package _global_
# The best we know, which is what the schema says.
