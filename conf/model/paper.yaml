# The published model: one θ for all sentences, and α=5, β=0.01, γ=20.
name: paper
