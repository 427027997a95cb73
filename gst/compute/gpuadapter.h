/* Gives operations every format in one of the few forms that kernels read.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuoperation.h"

/* Kernels work on the common formats where they lie. Any other is unpacked into
 * planes before an operation, and packed again after it. For gpuoperation.c. */

/* Sets the operation's own formats, which are those that it will see. */
GpuAdapter *gpu_adapter_new (
    GpuOperation *operation, const GpuFormat *in, const GpuFormat *out);
/* After the operation's scratch has gone. */
void gpu_adapter_free (GpuAdapter *adapter);

/* The formats that it was made for. */
const GpuFormat *gpu_adapter_get_stored_input (const GpuAdapter *adapter);
const GpuFormat *gpu_adapter_get_stored_output (const GpuAdapter *adapter);

/* Before the subclass's configure: sets its formats again, for its modes. */
void gpu_adapter_choose_formats (GpuAdapter *adapter);
/* After the subclass's configure, and in place of its enqueue. */
void gpu_adapter_configure (GpuAdapter *adapter);
void gpu_adapter_enqueue (
    GpuAdapter *adapter, GpuQueue *queue, const GpuJob *job);
