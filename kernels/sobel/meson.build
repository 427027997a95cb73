kernel_programs += files('canny.cl', 'overlay.cl', 'sobel.cl')
