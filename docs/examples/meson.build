app_dep = dependency('gstreamer-app-1.0', version: gst_required, required: get_option('examples'))

if app_dep.found()
  executable('embed', 'embed.c', dependencies: gst_dep)
  executable('matrix', 'matrix.c', dependencies: [gst_dep, app_dep])
endif
