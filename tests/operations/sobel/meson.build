foreach name : ['exact-corners',
    'sobel-outputs', 'sobel', 'sobel-floats', 'sobel-measures']
  operation_tests += {name: files('test-@0@.c'.format(name))}
endforeach

# These ask the test layer.
foreach name : ['hysteresis', 'sobel-embedded']
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [direct_dep, cl_probe_dep]),
    suite: ['accuracy', 'operations'], env: one_process_env, timeout: 1800)
endforeach
