accuracy_lib = static_library('accuracy', 'check.c', 'main.c', 'picks.c',
  dependencies: reference_dep)
accuracy_dep = declare_dependency(link_with: accuracy_lib, dependencies: reference_dep)

# The slowest first, so that parallel runs end together.
foreach name : ['formats', 'sobel-outputs', 'diffusion', 'generated', 'sobel', 'buffers', 'pick',
    'reports', 'matrix', 'auto-kappa', 'refusals']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), dependencies: accuracy_dep),
    suite: 'accuracy', env: test_env, timeout: 1800)
endforeach

test_kernels = executable('test-kernels', 'test-kernels.c', dependencies: accuracy_dep)
test('kernels', test_kernels, suite: ['accuracy', 'kernels'], env: test_env, timeout: 1800)

# Again as on a GPU with memory of its own, work-groups of 64, 16 KiB of local memory, no images.
small_device_env = test_env
small_device_env.set('OPENCL_LAYERS', cl_probe.full_path())
small_device_env.set('CL_PROBE_DEVICE', 'discrete,small')
test('kernels-small-device', test_kernels, suite: 'kernels', env: small_device_env,
  depends: cl_probe, timeout: 1800)
