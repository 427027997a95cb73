foreach name : ['temporal', 'changes', 'disturbances', 'clipping']
  operation_tests += {name: files('test-@0@.c'.format(name), 'scene.c', 'shoot.c')}
endforeach
foreach name : ['diffusion', 'auto-kappa', 'holes']
  operation_tests += {name: files('test-@0@.c'.format(name), 'scene.c')}
endforeach
