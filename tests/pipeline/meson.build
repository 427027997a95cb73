# The pipeline folder's targets.
