foreach name : ['peaks', 'pick', 'matrix']
  operation_tests += {name: files('test-@0@.c'.format(name))}
endforeach
