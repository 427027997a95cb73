kernel_programs += files('center.cl', 'mark.cl', 'minpick.cl', 'peaks.cl')
