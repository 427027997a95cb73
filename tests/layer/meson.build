# The layer folder's targets.
