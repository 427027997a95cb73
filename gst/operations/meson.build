# What the elements compute. It cannot see GStreamer's headers either.
operation_sources = []
subdir('anisodiff')
subdir('minpick')
subdir('sobel')

operations_lib = static_library('gpuoperations', operation_sources,
  dependencies: compute_dep,
  gnu_symbol_visibility: 'hidden')
operations_dep = declare_dependency(link_with: operations_lib, dependencies: compute_dep)
