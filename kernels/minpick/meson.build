kernel_programs += files('center.cl', 'mark.cl', 'minpick_strip.cl', 'minpick_tile.cl',
  'peaks_strip.cl', 'peaks_tile.cl')
