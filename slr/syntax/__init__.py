"""R's formula syntax: parsing, deparsing, and the terms that a formula stands for."""
