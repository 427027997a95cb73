# From caps and GstBuffers to frames on a device.
memory_lib = static_library('gstgpumemory',
  'gstgpuaccess.c', 'gstgpuallocation.c', 'gstgpucaps.c', 'gstgpucopy.c', 'gstgpuformat.c',
  'gstgpulayout.c', 'gstgpumemory.c', 'gstgpuvideoformat.c',
  dependencies: [gst_deps, compute_dep],
  gnu_symbol_visibility: 'hidden')
memory_dep = declare_dependency(link_with: memory_lib, dependencies: [gst_deps, compute_dep])
