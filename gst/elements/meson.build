element_deps = []
element_sources = files('gstgpuanisodiff.c', 'gstgpusobel.c', 'gstgpuminpick.c',
  'gstgpuminpickboxes.c', 'gstgpuminpickcsv.c', 'gstgpuminpickmeta.c', 'gstgpuminpickmove.c')

# Part of gst-plugins-bad from 1.24 on.
analytics_dep = dependency('gstreamer-analytics-1.0', version: '>= 1.24', required: false)
if analytics_dep.found()
  analytics_dep = declare_dependency(dependencies: analytics_dep,
    compile_args: ['-DHAVE_GST_ANALYTICS', '-DGST_USE_UNSTABLE_API'])
  element_deps += analytics_dep
endif
