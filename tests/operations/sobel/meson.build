foreach name : ['sobel-outputs', 'sobel', 'sobel-floats']
  operation_tests += {name: files('test-@0@.c'.format(name))}
endforeach
