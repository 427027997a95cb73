operation_sources += files('gpuanisodiff.c', 'gpunoise.c')
