operation_sources += files('gpublur.c', 'gpucanny.c', 'gpuexactgradient.c', 'gpufloatgradient.c',
  'gpugradient.c', 'gpumeasure.c', 'gpuoverlay.c', 'gpusobel.c', 'gpustreams.c', 'gpustrength.c')
