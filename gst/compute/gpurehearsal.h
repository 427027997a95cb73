/* Gets kernels ready for a stream, away from its thread.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuoperation.h"

/* Takes twin, whose kernels have been added for params. The task waits for
 * their builds, then runs twin on a tiny frame, which leaves them warm. Returns
 * NULL if they are warm already. */
GpuTask *gpu_rehearsal_start (GpuOperation *twin, gconstpointer params);
