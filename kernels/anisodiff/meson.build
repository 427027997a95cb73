kernel_programs += files('anisodiff.cl', 'motion.cl', 'noise.cl', 'temporal.cl')
