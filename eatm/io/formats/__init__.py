"""The file formats that documents come in. Each reader yields rows, which `records` makes documents of."""
