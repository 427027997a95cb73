project('gst-gpufilters', 'c',
  version: '0.1.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'buildtype=debugoptimized', 'warning_level=2'])

cc = meson.get_compiler('c')
gst_required = '>= 1.22'

glib_dep = dependency('gobject-2.0', version: '>= 2.68')
gst_dep = dependency('gstreamer-1.0', version: gst_required)
gst_base_dep = dependency('gstreamer-base-1.0', version: gst_required)
gst_video_dep = dependency('gstreamer-video-1.0', version: gst_required)
# A device needs only 1.2. Of 2.0, shared virtual memory is used where a CPU offers it.
opencl_dep = declare_dependency(
  dependencies: dependency('OpenCL'),
  compile_args: ['-DCL_TARGET_OPENCL_VERSION=200', '-DCL_USE_DEPRECATED_OPENCL_1_2_APIS'])
math_dep = cc.find_library('m', required: false)

subdir('kernels')
subdir('gst')
subdir('docs/examples')
subdir('tests')
