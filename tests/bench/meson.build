yardstick_sources = custom_target('yardstick-sources',
  input: 'yardsticks.cl',
  output: ['yardstick-sources.c', 'yardstick-sources.h'],
  depfile: 'yardstick-sources.d',
  command: embed_kernels)
bench_deps = [gst_dep, bench_app_dep, gst_video_dep, opencl_dep, math_dep]
timers = files('trial.c', 'yardsticks.c') + [yardstick_sources]

executable('gpufilters-bench', 'formats.c', 'growth.c', 'hardware.c', 'latency.c', 'live.c',
  'main.c', 'modes.c', 'stopwatch.c', timers,
  dependencies: [bench_deps, dependency('dl')], export_dynamic: true)
# For compare.py.
shared_module('timers', timers, dependencies: bench_deps)
