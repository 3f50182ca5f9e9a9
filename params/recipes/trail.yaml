# The shipped model: see models/README.md.
format: 1
steps: 4500
caution: 1.25
