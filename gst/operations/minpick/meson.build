operation_sources += files(
  'gpumark.c', 'gpuminpick.c', 'gpupeaks.c', 'gpusearch.c', 'gpusegments.c', 'gputiles.c')
