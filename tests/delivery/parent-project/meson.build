project('parent', 'c')

gpufilters = subproject('gst-gpufilters', default_options: ['default_library=static'])
executable('app', 'app.c', dependencies: gpufilters.get_variable('gpufilters_dep'))
