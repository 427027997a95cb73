kernel_programs += files('blurred_map.cl', 'canny.cl', 'corners.cl', 'exact_corners.cl',
  'float_tile.cl', 'gaussian.cl', 'gradient.cl', 'measure.cl', 'overlay.cl', 'sobel.cl')
