element_deps = []
element_sources = files(
  'gstgpuanisodiff.c', 'gstgpuminpick.c', 'gstgpuminpickmeta.c', 'gstgpusobel.c')
