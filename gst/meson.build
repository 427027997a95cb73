plugins_dir = get_option('libdir') / 'gstreamer-1.0'
gst_deps = [gst_dep, gst_base_dep, gst_video_dep]

# From the bottom layer up.
subdir('compute')
subdir('operations')
subdir('memory')
subdir('base')
subdir('elements')
subdir('tools')

gpufilters_plugin = library('gstgpufilters', 'plugin.c', element_sources,
  c_args: ['-DPACKAGE="@0@"'.format(meson.project_name()),
    '-DVERSION="@0@"'.format(meson.project_version())],
  dependencies: [element_deps, base_dep, operations_dep],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: plugins_dir)
gpufilters_dep = declare_dependency(link_with: gpufilters_plugin, dependencies: gst_deps)

installed_dir = get_option('prefix') / plugins_dir
if get_option('default_library') != 'static' and \
    installed_dir != gst_dep.get_variable('pluginsdir', default_value: installed_dir)
  # Meson 1.0 hides a script's output but prints its command, so the advice is an argument.
  meson.add_install_script('echo',
    'GStreamer does not look in that folder by itself: export GST_PLUGIN_PATH=' + installed_dir)
endif
