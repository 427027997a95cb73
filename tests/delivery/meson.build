test('interface', executable('describe-interface', 'describe-interface.c', dependencies: gst_dep),
  args: files('../../docs/interface.ini'), suite: 'delivery', env: test_env,
  depends: test_needs)
