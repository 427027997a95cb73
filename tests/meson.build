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
  subdir('layer')
  test_needs = [gpufilters_plugin, cl_probe]
  test_env = environment({
    'GST_PLUGIN_PATH_1_0': meson.project_build_root() / 'gst',
    'GST_REGISTRY_1_0': meson.current_build_dir() / 'registry.bin',
    'G_DEBUG': 'fatal-warnings',
    # Among other things, it makes an error of any warning in a kernel.
    'OPENCL_LAYERS': cl_probe.full_path(),
    # Tests of the cache choose folders of their own.
    'GST_GPUFILTERS_CACHE_DIR': '',
    # A test may have to compile dozens of kernels on a busy machine.
    'CK_DEFAULT_TIMEOUT': '1500',
    # PoCL's handler would hide a division by zero in host code.
    'POCL_SIGFPE_HANDLER': '0',
  })
  # Each new process would load the driver's compiler and the programs again.
  one_process_env = test_env
  one_process_env.set('CK_FORK', 'no')

  subdir('support')
  subdir('reference')
  subdir('checks')
  subdir('operations')
  subdir('elements')
  subdir('pipeline')
  subdir('delivery')
  subdir('gpu-compile')
endif

bench_app_dep = dependency('gstreamer-app-1.0', version: gst_required,
  required: get_option('benchmark'))
if bench_app_dep.found()
  subdir('bench')
endif
