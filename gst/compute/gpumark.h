/* Draws picks on a copy of their frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuminpick.h"

/* picks and region are those of the queue's last gpu_minpick (). */
void gpu_mark (GpuQueue *queue, const GpuPicks *picks, const GpuRect *region,
    const GpuFrame *in, const GpuFrame *out);
