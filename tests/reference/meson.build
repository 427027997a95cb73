reference_lib = static_library('reference', 'canny.c', 'diffusion.c', 'gradient.c',
  'pick.c', 'samples.c', 'sobel.c',
  dependencies: support_dep)
reference_dep = declare_dependency(link_with: reference_lib, dependencies: support_dep)
