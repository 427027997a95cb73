operation_sources += files(
  'gpuanisodiff.c',
  'gpumotion.c',
  'gpunoise.c',
  'gpupadded.c',
  'gputemporal.c',
)
