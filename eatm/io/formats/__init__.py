"""The file formats that documents come in. Each reader yields rows, which `rows` makes documents of."""
