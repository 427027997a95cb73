# One element at a time in a harness: what it adds to its operation.
element_test_deps = [checks_dep, harness_dep, element_deps]

foreach name : ['generated', 'buffers', 'reports', 'metas', 'csv', 'caps',
    'gpuanisodiff', 'value-depth', 'bayer', 'refusals']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), dependencies: element_test_deps),
    suite: ['accuracy', 'elements'], depends: test_needs, timeout: 1800,
    # Its limits on memory cannot be taken back.
    env: name == 'refusals' ? test_env : one_process_env)
endforeach

test_kernels = executable('test-kernels', 'test-kernels.c', dependencies: element_test_deps)
test('kernels', test_kernels, suite: ['accuracy', 'kernels'], env: one_process_env,
  depends: test_needs, timeout: 1800)

# Again as on a GPU with memory of its own, work-groups of 64, 16 KiB of local memory, no images.
small_device_env = one_process_env
small_device_env.set('CL_PROBE_DEVICE', 'discrete,small')
test('kernels-small-device', test_kernels, suite: 'kernels', env: small_device_env,
  depends: test_needs, timeout: 1800)

# And as on a phone: work-groups of 12, 4 KiB of local memory, no 64-bit integers.
embedded_device_env = one_process_env
embedded_device_env.set('CL_PROBE_DEVICE', 'embedded')
test('kernels-embedded-device', test_kernels, suite: 'elements', env: embedded_device_env,
  depends: test_needs, timeout: 1800)

blur_folder = meson.project_source_root() / 'docs/examples/blur'
blur_kernel = custom_target(input: blur_folder / 'blur.cl',
  output: ['blur-source.c', 'blur-source.h'], depfile: 'blur-source.d', command: embed_kernels)
test('blur', executable('test-blur', 'test-blur.c', blur_folder / 'gstgpublur.c', blur_kernel,
    dependencies: [element_test_deps, base_dep, operations_dep, cl_probe_dep]),
  suite: 'elements', env: one_process_env, timeout: 1800)
