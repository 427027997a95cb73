executable('gst-gpufilters-devices', 'devices.c', dependencies: compute_dep, install: true)
