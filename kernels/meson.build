# Each program becomes the string gpu_source_NAME, with all that it includes.
kernel_programs = []
subdir('common')
subdir('anisodiff')
subdir('minpick')
subdir('sobel')

embed_kernels = [find_program('embed.py'), '@OUTPUT@', '@DEPFILE@', '@INPUT@']
embedded_kernels = custom_target('embedded-kernels',
  input: kernel_programs,
  output: ['gpusources.c', 'gpusources.h'],
  depfile: 'gpusources.d',
  command: embed_kernels)
kernels_dep = declare_dependency(
  sources: embedded_kernels[1],
  include_directories: '.')
