# The accuracy folder's targets.
