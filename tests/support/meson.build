# The support folder's targets.
