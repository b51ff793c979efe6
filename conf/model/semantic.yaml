# `extended`, with sentence embeddings as a second observation. Needs eatm[semantic].
name: semantic
