kernel_programs += files('blur.cl', 'canny.cl', 'corners.cl', 'gradient.cl', 'measure.cl',
  'overlay.cl', 'sobel.cl')
