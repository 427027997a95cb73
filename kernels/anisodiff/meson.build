kernel_programs += files('anisodiff.cl', 'noise.cl')
