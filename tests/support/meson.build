support_lib = static_library('testsupport', 'layout.c', 'picture.c', 'rig.c', 'settings.c',
  dependencies: test_deps)
support_dep = declare_dependency(link_with: support_lib, include_directories: '..',
  dependencies: test_deps)
harness_dep = declare_dependency(dependencies: support_dep,
  link_with: static_library('harness', 'harness.c', dependencies: test_deps))
