checks_lib = static_library('checks', 'check.c', 'main.c', 'picks.c', dependencies: reference_dep)
checks_dep = declare_dependency(link_with: checks_lib, dependencies: reference_dep)
