operation_sources += files('gpumark.c', 'gpuminpick.c')
