foreach name : ['diffusion', 'auto-kappa']
  operation_tests += {name: files('test-@0@.c'.format(name))}
endforeach
