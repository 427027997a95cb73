# The bench folder's targets.
