"""Extractive summaries by maximum entropy, after Li, Wang, Li, Yu and Zhao.

article -> features -> indicators -> selection and maxent -> model -> choice.
Only training imports torch.
"""
