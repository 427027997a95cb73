# Everything that calls OpenCL. It cannot see GStreamer's headers.
compute_deps = [glib_dep, opencl_dep, math_dep, kernels_dep]
compute_lib = static_library('gpucompute',
  'gpuanisodiff.c', 'gpubuffer.c', 'gpucanny.c', 'gpudevice.c',
  'gpudevicelist.c', 'gpuerror.c', 'gpuframe.c', 'gpumark.c', 'gpuminpick.c',
  'gpuoverlay.c', 'gpuplane.c', 'gpuqueue.c', 'gpusobel.c',
  embedded_kernels,
  dependencies: compute_deps,
  gnu_symbol_visibility: 'hidden')
compute_dep = declare_dependency(
  link_whole: compute_lib,
  dependencies: compute_deps)
