# Under ThreadSanitizer the layer's lock would order all OpenCL calls and so hide races.
cl_probe = shared_library('clprobe', 'calls.c', 'disguise.c', 'faults.c', 'gate.c', 'ledger.c',
  'oclgrind.c',
  c_args: cc.get_supported_arguments('-fno-sanitize=thread'),
  dependencies: [glib_dep, opencl_dep])
cl_probe_dep = declare_dependency(link_with: cl_probe, include_directories: '..')
