kernel_programs += files('plane.cl')
