executable('gst-gpufilters-devices', 'devices.c',
  include_directories: '..',
  link_with: compute_lib,
  dependencies: compute_deps,
  install: true)
