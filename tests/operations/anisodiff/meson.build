foreach name : ['temporal', 'diffusion', 'auto-kappa', 'holes']
  operation_tests += {name: files('test-@0@.c'.format(name), 'scene.c')}
endforeach
