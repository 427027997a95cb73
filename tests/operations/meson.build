# Each operation and variant against its reference, with no element in between.
direct_lib = static_library('direct', 'direct.c',
  'anisodiff/driver.c', 'minpick/driver.c', 'sobel/driver.c',
  dependencies: [support_dep, memory_dep, operations_dep])
direct_dep = declare_dependency(link_whole: direct_lib,
  dependencies: [checks_dep, memory_dep, operations_dep])

# The slowest first, so that parallel runs end together.
operation_tests = {'formats': files('test-formats.c')}
subdir('sobel')
subdir('anisodiff')
subdir('minpick')

foreach name, sources : operation_tests
  test(name, executable('test-' + name, sources, dependencies: direct_dep),
    suite: ['accuracy', 'operations'], env: one_process_env, depends: cl_probe, timeout: 1800)
endforeach

# It starts processes, so no earlier case may have opened the driver.
test('programs', executable('test-programs', 'test-programs.c', dependencies: direct_dep),
  suite: ['accuracy', 'operations'], env: test_env, depends: cl_probe, timeout: 1800)
test('devices', executable('test-devices', 'test-devices.c', dependencies: direct_dep),
  suite: 'operations', env: test_env)
test('copy', executable('test-copy', 'test-copy.c', dependencies: [test_deps, memory_dep]),
  suite: 'operations', env: test_env, timeout: 300)
