/* The gpublur element, with its operation.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstgpufilter.h"
#include "blur-source.h"
#include "compute/gpuplane.h"

typedef struct {
  GpuOperation parent;
  GpuKernel *copy, *blur[GPU_MAX_COMPONENTS];
} Blur;

static void
configure (GpuOperation *operation)
{
  Blur *self = (Blur *) operation;

  self->copy = gpu_plane_add_copy (operation);
  for (int i = 0; i < operation->in_format.n_components; i++) {
    const GpuRecipe recipe = { .source = gpu_source_blur,
      .in = gpu_format_get_packing (&operation->in_format, i) };

    self->blur[i] = gpu_operation_add_kernel (operation, &recipe, "blur");
  }
}

static void
enqueue (GpuOperation *operation, GpuQueue *queue, const GpuJob *job)
{
  Blur *self = (Blur *) operation;
  const GpuBorder *border = job->params;

  /* For alpha, and whatever else is no component. */
  gpu_copy_frame (self->copy, queue, job->in, job->out);
  for (int i = 0; i < operation->in_format.n_components; i++) {
    for (int field = 0; field < gpu_frame_get_n_fields (job->in); field++) {
      GpuSurface from = gpu_frame_get_field (
          job->in, gpu_frame_get_component (job->in, i), field);
      GpuSurface to = gpu_frame_get_field (
          job->out, gpu_frame_get_component (job->out, i), field);

      GPU_LAUNCH (queue, self->blur[i],
          gpu_kernel_cover_stencil (self->blur[i], &from.view, 1),
          GPU_SURFACE_ARGS (&from), GPU_SURFACE_ARGS (&to), GPU_ARG (*border));
    }
  }
}

static const GpuOperationClass blur_class = { .size = sizeof (Blur),
  .params_size = sizeof (GpuBorder),
  .configure = configure,
  .enqueue = enqueue };

G_DECLARE_FINAL_TYPE (GstGpuBlur, gst_gpu_blur, GST, GPU_BLUR, GstGpuFilter)

struct _GstGpuBlur {
  GstGpuFilter parent;
  GpuBorder border;
};

G_DEFINE_TYPE (GstGpuBlur, gst_gpu_blur, GST_TYPE_GPU_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    gpublur, "gpublur", GST_RANK_NONE, gst_gpu_blur_get_type ());

static void
get_settings (GstGpuFilter *filter,
    G_GNUC_UNUSED const GstGpuCommonSettings *common, gpointer settings)
{
  *(GpuBorder *) settings = GST_GPU_BLUR (filter)->border;
}

static void
gst_gpu_blur_class_init (GstGpuBlurClass *klass)
{
  GstGpuFilterClass *filter_class = GST_GPU_FILTER_CLASS (klass);

  gst_gpu_filter_class_add_pads (
      filter_class, GST_GPU_CAPS_VIDEO, GST_GPU_CAPS_VIDEO);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL blur", "Filter/Effect/Video", "Blurs over 3 x 3", "You");
  filter_class->operation = &blur_class;
  filter_class->get_settings = get_settings;
}

static void
gst_gpu_blur_init (GstGpuBlur *self)
{
  self->border = GPU_BORDER_MIRROR;
}
