"""A small operator, its model, and what holds the one to the other. See scripts/try-operator.py."""
