foreach name : ['sobel-outputs', 'sobel']
  operation_tests += {name: files('test-@0@.c'.format(name))}
endforeach
