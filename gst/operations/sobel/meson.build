operation_sources += files('gpucanny.c', 'gpuexactgradient.c', 'gpufloatgradient.c',
  'gpugaussian.c', 'gpugradient.c', 'gpumeasure.c', 'gpuoverlay.c', 'gpusobel.c', 'gpustreams.c',
  'gpustrength.c', 'gpuexactcorners.c', 'gpufloattiles.c')
