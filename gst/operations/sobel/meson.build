operation_sources += files('gpucanny.c', 'gpuoverlay.c', 'gpusobel.c')
