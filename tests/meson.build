tests_option = get_option('tests').require(get_option('default_library') != 'static',
  error_message: 'the tests load the plugin as a shared module')
test_deps = [glib_dep, gst_dep, gst_base_dep, gst_video_dep, math_dep]
build_tests = true
foreach library : ['check', 'app', 'allocators']
  test_deps += dependency('gstreamer-@0@-1.0'.format(library), version: gst_required,
    required: tests_option)
  build_tests = build_tests and test_deps[-1].found()
endforeach

if build_tests
  test_env = environment({
    'GST_PLUGIN_PATH_1_0': meson.project_build_root() / 'gst',
    'GST_REGISTRY_1_0': meson.current_build_dir() / 'registry.bin',
    'G_DEBUG': 'fatal-warnings',
    # A test may have to compile dozens of kernels on a busy machine.
    'CK_DEFAULT_TIMEOUT': '600',
    # PoCL's handler would hide a division by zero in host code.
    'POCL_SIGFPE_HANDLER': '0',
  })

  subdir('support')
  subdir('reference')
  subdir('layer')
  subdir('accuracy')
  subdir('pipeline')
  subdir('delivery')
endif

bench_app_dep = dependency('gstreamer-app-1.0', version: gst_required,
  required: get_option('benchmark'))
if bench_app_dep.found()
  subdir('bench')
endif
