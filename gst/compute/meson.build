# Everything that calls OpenCL. It cannot see GStreamer's headers.
compute_deps = [glib_dep, opencl_dep, math_dep, kernels_dep,
  declare_dependency(include_directories: '..')]
compute_lib = static_library('gpucompute',
  'gpuadapter.c', 'gpubuffer.c', 'gpudevice.c', 'gpudevicelist.c', 'gpudiskcache.c', 'gpuerror.c',
  'gpufence.c', 'gpuframe.c', 'gpukernel.c', 'gpulimits.c', 'gpuluma.c', 'gpuoperation.c',
  'gpuplane.c', 'gpuprogram.c', 'gpuqueue.c', 'gpurehearsal.c', 'gpurepack.c', 'gpuresults.c',
  'gpustorage.c', 'gputask.c', embedded_kernels,
  dependencies: compute_deps,
  gnu_symbol_visibility: 'hidden')
compute_dep = declare_dependency(link_with: compute_lib, dependencies: compute_deps)
