# Built only for its suite, for the processor that runs it.
shared_library('gpusimulator',
  'simulator/driver.c', 'simulator/floats.c', 'simulator/integers.c', 'simulator/launch.c',
  'simulator/listing.c', 'simulator/memory.c', 'simulator/records.c',
  c_args: ['-DCOMPILERS="@0@"'.format(meson.current_source_dir() / 'compilers.py'),
    cc.get_supported_arguments('-O3', '-g0', '-march=native', '-fno-math-errno', '-fno-trapping-math')],
  dependencies: [glib_dep, math_dep, opencl_dep.partial_dependency(compile_args: true)],
  build_by_default: false)
