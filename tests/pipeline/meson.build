probed_deps = [harness_dep, cl_probe_dep, opencl_dep, dependency('threads'),
  dependency('gstreamer-controller-1.0', version: gst_required)]
probed_lib = static_library('probed', 'player.c', 'probed.c',
  get_option('b_sanitize') == 'thread' ? 'visible-locks.c' : [], dependencies: probed_deps)

programs = {}
foreach name : ['builds', 'cache', 'cameras', 'context', 'decoders', 'drivers', 'failure', 'fences',
    'history', 'memory', 'neighbours', 'properties', 'residency', 'stream', 'load', 'faults']
  programs += {name: executable('test-' + name, 'test-@0@.c'.format(name),
    link_whole: probed_lib, dependencies: probed_deps)}
  if name != 'faults'
    test(name, programs[name], suite: name == 'load' ? 'load' : 'pipeline', env: test_env,
      depends: test_needs, timeout: 1800)
  endif
endforeach

# A test each, so that they run side by side.
foreach model : ['shared', 'discrete', 'coherent']
  model_env = test_env
  model_env.set('GST_CHECKS', 'test_' + model)
  test('faults-' + model, programs['faults'], suite: 'faults', env: model_env,
    depends: test_needs, timeout: 3600)
endforeach

add_test_setup('default', exclude_suites: ['faults', 'load'], is_default: true)
