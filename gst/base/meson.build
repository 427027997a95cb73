# The elements' base class.
base_lib = static_library('gstgpubase',
  'gstgpucontext.c', 'gstgpufilter.c', 'gstgpumessages.c', 'gstgpuneighbours.c',
  'gstgpuproperties.c', 'gstgpurunner.c',
  dependencies: memory_dep,
  gnu_symbol_visibility: 'hidden')
base_dep = declare_dependency(link_with: base_lib, dependencies: memory_dep)
