operation_sources += files(
  'gpuanisodiff.c',
  'gpudiffusiongrid.c',
  'gpumotion.c',
  'gpunoise.c',
  'gpupadded.c',
  'gputemporal.c',
)
