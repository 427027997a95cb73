kernel_programs += files('luma.cl', 'mosaic.cl', 'plane.cl', 'repack.cl')
