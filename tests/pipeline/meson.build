probed_env = test_env
probed_env.set('OPENCL_LAYERS', cl_probe.full_path())

probed_deps = [support_dep, cl_probe_dep, opencl_dep, dependency('threads'),
  dependency('gstreamer-controller-1.0', version: gst_required)]
probed_lib = static_library('probed', 'player.c', 'probed.c',
  get_option('b_sanitize') == 'thread' ? 'visible-locks.c' : [], dependencies: probed_deps)

foreach suite, names : {
  'pipeline': ['context', 'failure', 'neighbours', 'properties', 'residency', 'stream'],
  'faults': ['faults'],
  'load': ['load'],
}
  foreach name : names
    program = executable('test-' + name, 'test-@0@.c'.format(name),
      link_whole: probed_lib, dependencies: probed_deps)
    test(name, program, suite: suite, env: probed_env, timeout: 1800)
  endforeach
endforeach

add_test_setup('default', exclude_suites: ['faults', 'load'], is_default: true)
