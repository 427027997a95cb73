kernel_programs = files(
  'anisodiff_tiled.cl', 'anisodiff_vector.cl', 'canny.cl', 'mark.cl',
  'minpick_tiled.cl', 'minpick_vector.cl', 'noise.cl', 'overlay.cl', 'plane.cl',
  'sobel_image.cl', 'sobel_tiled.cl', 'sobel_vector.cl')
kernel_includes = files(
  'anisodiff.cl', 'arguments.h', 'border.cl', 'lanes.cl', 'minpick.cl',
  'samples.cl', 'shade.cl', 'sobel.cl', 'sobel_columns.cl', 'strength.cl')

embed_kernels = find_program('embed.py')
embedded_kernels = custom_target('embedded-kernels',
  input: kernel_programs,
  output: ['gpusources.c', 'gpusources.h'],
  depend_files: kernel_includes,
  command: [embed_kernels, '@OUTPUT@', '@INPUT@'])
kernels_dep = declare_dependency(
  sources: embedded_kernels[1],
  include_directories: '.')
