kernel_programs += files('canny.cl', 'corners.cl', 'exact_corners.cl', 'gaussian.cl',
  'gradient.cl', 'measure.cl', 'overlay.cl', 'sobel.cl')
