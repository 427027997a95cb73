# The reference folder's targets.
