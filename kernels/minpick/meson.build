kernel_programs += files('mark.cl', 'minpick.cl')
