# The delivery folder's targets.
