kernel_programs += files('luma.cl', 'plane.cl', 'repack.cl')
