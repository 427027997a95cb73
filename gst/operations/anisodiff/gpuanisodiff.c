/* Perona-Malik diffusion.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuanisodiff.h"
#include "gpunoise.h"
#include "gputemporal.h"
#include "operations/gpuplane.h"
#include "gpusources.h"

#include <math.h>

/* Pixel-iterations to enqueue before looking for a cancel: a tenth of a second
 * on a slow CPU. */
#define WORK_BETWEEN_WAITS 100e6

enum {
  MODE_CONDUCTION,
  MODE_NEIGHBORS,
  MODE_N_DIFFUSED,
  MODE_AUTO_KAPPA,
  MODE_AVERAGED,
  MODE_HOLES,
};

typedef struct {
  GpuOperation parent;

  GpuKernel *copy;
  GpuKernel *diffuse[GPU_MAX_COMPONENTS];
  GpuNoiseMeter meter;
  GpuTemporal temporal;

  GpuScratch noises;
  /* Launches pass the picture on as floats, through each in turn. */
  GpuScratch states[2];

  double work_enqueued;
  GpuNoise first_noise;
} Anisodiff;

/* Whole numbers, which floats compare exactly. */
static GpuRange
get_valid_range (const GpuAnisodiffParams *params, const GpuFormat *format)
{
  double peak = (1 << format->depth) - 1;

  return (GpuRange){
    params->min_value > 0 ? (float) ceil (MIN (params->min_value, peak + 1))
                          : -INFINITY,
    params->max_value < peak ? (float) floor (MAX (params->max_value, -1))
                             : INFINITY,
  };
}

static void
get_modes (gconstpointer data, const GpuFormat *format, GpuModes *modes)
{
  const GpuAnisodiffParams *params = data;
  gboolean luma_only = params->components == GPU_COMPONENTS_LUMA &&
      format->model == GPU_MODEL_YUV;
  GpuRange valid = get_valid_range (params, format);

  modes->of[MODE_CONDUCTION] = params->conduction;
  modes->of[MODE_NEIGHBORS] = params->neighbors;
  modes->of[MODE_N_DIFFUSED] = luma_only ? 1 : format->n_components;
  modes->of[MODE_AUTO_KAPPA] = params->auto_kappa;
  modes->of[MODE_AVERAGED] = params->temporal > 0;
  modes->of[MODE_HOLES] = isfinite (valid.lowest) || isfinite (valid.highest);
}

static void
configure (GpuOperation *operation)
{
  Anisodiff *self = (Anisodiff *) operation;
  const int *mode = operation->modes.of;
  g_autofree char *defines = g_strdup_printf (
      "-DCONDUCTION=%d -DNEIGHBORS=%d -DAVERAGED=%d -DHOLES=%d",
      mode[MODE_CONDUCTION], mode[MODE_NEIGHBORS], mode[MODE_AVERAGED],
      mode[MODE_HOLES]);

  self->copy = gpu_plane_add_copy (operation);
  for (int i = 0; i < mode[MODE_N_DIFFUSED]; i++) {
    const GpuRecipe recipe = { .source = gpu_source_anisodiff,
      .defines = defines,
      .in = gpu_format_get_packing (&operation->in_format, i) };

    self->diffuse[i] =
        gpu_operation_add_kernel (operation, &recipe, "anisodiff");
  }
  gpu_noise_meter_configure (&self->meter, operation,
      mode[MODE_AUTO_KAPPA] ? mode[MODE_N_DIFFUSED] : 0, mode[MODE_HOLES]);
  gpu_temporal_configure (&self->temporal, operation,
      mode[MODE_AVERAGED] ? mode[MODE_N_DIFFUSED] : 0, mode[MODE_HOLES]);
}

static float
get_kappa (const GpuAnisodiffParams *params)
{
  return (float) MIN (params->kappa, G_MAXFLOAT);
}

static double
get_step (const GpuAnisodiffParams *params)
{
  return params->neighbors == 8 ? MIN (params->delta_t, GPU_LARGEST_STEP_OF_8)
                                : params->delta_t;
}

/* Fitted to the best fixed kappa of noisy photographs: docs/denoising.md. */
static float
get_kappa_per_sigma (const GpuAnisodiffParams *params, guint iterations)
{
  static const struct {
    double at_defaults;
    double decline; /* the power of the diffusion time */
  } fits[] = {
    [GPU_CONDUCTION_EXPONENTIAL] = { 2.5, -0.4 },
    [GPU_CONDUCTION_QUADRATIC] = { 1.48, -0.7 },
    [GPU_CONDUCTION_TUKEY] = { 4.4, -0.42 },
  };
  const double default_time = 5 * 6 / 7.0;
  double weights = params->neighbors == 8 ? 6 : 4;
  double time = iterations > 0
      ? iterations * get_step (params) * weights / default_time
      : 1;

  return (float) (fits[params->conduction].at_defaults *
      pow (MAX (time, 0.1), fits[params->conduction].decline));
}

/* What noise the temporal average leaves is gone after two fifths of the
 * iterations, or one fifth in chroma. More would cost time and gain little. */
static guint
count_steady_iterations (
    const GpuAnisodiffParams *params, const GpuFormat *format, int component)
{
  guint fifths = format->model == GPU_MODEL_YUV && component > 0 ? 1 : 2;

  return (fifths * params->iterations + 4) / 5;
}

static GpuGrid
get_tiles (const GpuKernel *kernel, const GpuView *view, gsize *local_size)
{
  /* Near to a square, which has the least halo. */
  int across = MIN (1 << (g_bit_storage (kernel->group_size) + 1) / 2, 16);
  int down = kernel->group_size / across;
  int width = across * kernel->lanes, height = down * GPU_DIFFUSION_ITEM_ROWS;
  int margin = 2 * GPU_DIFFUSION_TILE_HALO;

  *local_size = sizeof (cl_float) * width * height;
  return (
      GpuGrid){ { gpu_divide_up (view->width, MAX (width - margin, 1)),
                    gpu_divide_up (view->height, MAX (height - margin, 1)) },
    { across, down } };
}

/* The columns of a strip's rows in local memory that are not its own. */
static int
get_strip_margin (const GpuKernel *kernel)
{
  return 2 * GPU_DIFFUSION_STRIP_HALO + kernel->lanes;
}

/* Strips overlap by their halos, so there are as few as keep the cores busy. */
static GpuGrid
get_strips (const GpuKernel *kernel, const GpuView *view,
    GpuDiffusion *diffusion, gsize *local_size)
{
  const GpuLimits *limits = kernel->limits;
  int lanes = kernel->lanes, margin = get_strip_margin (kernel);
  int column_size = (2 * diffusion->iterations + 1) * (int) sizeof (cl_float);
  int widest = (limits->local_bytes / column_size - margin) / lanes * lanes;
  int columns = gpu_divide_up (view->width, widest);
  /* A row takes a step for each vector in local memory. Twice that leaves room
   * for the halo's rows. */
  int strips = gpu_limits_count_strips (limits, view->height, 1,
      8 * MAX (diffusion->iterations, 1),
      2 * limits->local_bytes / (int) sizeof (cl_float16));

  diffusion->strip_width = gpu_divide_up (view->width, columns * lanes) * lanes;
  *local_size = (gsize) column_size * (diffusion->strip_width + margin);
  return (GpuGrid){
    { gpu_divide_up (view->width, diffusion->strip_width), strips }, { 1, 1 }
  };
}

/* With no iterations, one launch still rounds the temporal average. */
static int
count_launches (const GpuKernel *kernel, int iterations)
{
  int narrowest = get_strip_margin (kernel) + kernel->lanes;
  int rows = kernel->limits->local_bytes / narrowest / (int) sizeof (cl_float);
  int most = kernel->limits->tiled
      ? GPU_DIFFUSION_TILE_HALO
      : CLAMP ((rows - 1) / 2, 1, GPU_DIFFUSION_STRIP_HALO);

  return MAX (gpu_divide_up (iterations, most), 1);
}

/* Without a temporal average, average is NULL. */
static void
diffuse (Anisodiff *self, GpuQueue *queue, const GpuAnisodiffParams *params,
    const GpuSurface *from, const GpuAverage *average, const GpuSurface *to,
    int component)
{
  const GpuKernel *kernel = self->diffuse[component];
  gboolean averaged = average != NULL;
  int launches = count_launches (kernel, (int) params->iterations);
  gsize pixels = (gsize) from->view.width * from->view.height;
  guint steady_iterations =
      count_steady_iterations (params, &self->parent.in_format, component);
  cl_mem verdicts = averaged ? average->verdicts : self->noises.mem;
  cl_mem states[2];

  for (int i = 0; i < 2; i++)
    states[i] = averaged && i == 0
        ? average->spare
        : gpu_operation_reserve (&self->parent, queue, &self->states[i],
              launches > i + 1 ? sizeof (cl_float) * pixels : 0);

  for (int i = 0; i < launches; i++) {
    GpuDiffusion diffusion = {
      .kappa = get_kappa (params),
      .noise_index = params->auto_kappa ? component : -1,
      .delta_t = (float) get_step (params),
      .iterations = ((int) params->iterations + i) / launches,
      .steady_iterations = ((int) steady_iterations + i) / launches,
      .steady_kappa_factor = get_kappa_per_sigma (params, steady_iterations) /
          get_kappa_per_sigma (params, params->iterations),
      .verdict_index = averaged ? average->verdict_index : 0,
      .border = params->border,
      .from_state = i > 0,
      .to_state = i < launches - 1,
      .valid = get_valid_range (params, &self->parent.in_format),
      .average = averaged ? average->shape : (GpuPadded){ 0 },
    };
    cl_mem old_state =
        averaged && i == 0 ? average->means : states[(i + 1) % 2];
    cl_mem strengths = averaged ? average->strengths : old_state;
    gsize local_size;
    GpuGrid grid = kernel->limits->tiled
        ? get_tiles (kernel, &from->view, &local_size)
        : get_strips (kernel, &from->view, &diffusion, &local_size);

    if (self->work_enqueued > WORK_BETWEEN_WAITS) {
      self->work_enqueued = 0;
      gpu_queue_wait (queue);
    }
    self->work_enqueued += (double) pixels * diffusion.iterations;

    GPU_LAUNCH (queue, kernel, grid, GPU_SURFACE_ARGS (from),
        GPU_SURFACE_ARGS (to), GPU_ARG (old_state), GPU_ARG (states[i % 2]),
        GPU_ARG (strengths), GPU_ARG (verdicts), GPU_ARG (self->noises.mem),
        GPU_ARG (diffusion), { local_size, NULL });
  }
}

/* Whether diffusion writes every byte of the plane's cells. */
static gboolean
is_overwritten (const GpuFrame *frame, int plane, int n_diffused)
{
  int bytes = 0;

  for (int i = 0; i < n_diffused; i++)
    if (frame->format->components[i].plane == plane)
      bytes += gpu_frame_get_component (frame, i).view.width *
          gpu_divide_up (frame->format->depth, 8);
  return bytes == gpu_frame_get_plane (frame, plane).view.width;
}

static GpuSurface
get_field (const GpuFrame *frame, int component, int field)
{
  return gpu_frame_get_field (
      frame, gpu_frame_get_component (frame, component), field);
}

static void
measure_noise (
    Anisodiff *self, GpuQueue *queue, const GpuJob *job, int n_components)
{
  const GpuAnisodiffParams *params = job->params;

  for (int i = 0; i < MAX (n_components, params->report); i++) {
    GpuSurface from = get_field (job->in, i, 0);

    gpu_noise_meter_enqueue (&self->meter, &self->parent, queue, &from, i,
        get_valid_range (params, job->in->format),
        get_kappa_per_sigma (params, params->iterations), self->noises.mem);
  }
}

static void
denoise (Anisodiff *self, GpuQueue *queue, const GpuJob *job, int component,
    int field)
{
  const GpuAnisodiffParams *params = job->params;
  GpuSurface from = get_field (job->in, component, field);
  GpuSurface to = get_field (job->out, component, field);
  GpuAverage average;

  if (from.view.width == 0 || from.view.height == 0)
    return;
  if (params->temporal > 0)
    average = gpu_temporal_average (&self->temporal, queue,
        &(GpuTemporalParams){ params->temporal, get_kappa (params),
            self->noises.mem, params->auto_kappa },
        job->in, component, field);
  diffuse (self, queue, params, &from, params->temporal > 0 ? &average : NULL,
      &to, component);
}

static void
enqueue (GpuOperation *operation, GpuQueue *queue, const GpuJob *job)
{
  Anisodiff *self = (Anisodiff *) operation;
  const GpuAnisodiffParams *params = job->params;
  int n_diffused = params->iterations > 0 || params->temporal > 0
      ? operation->modes.of[MODE_N_DIFFUSED]
      : 0;
  int guide = gpu_temporal_get_guide (job->in->format);

  gpu_operation_reserve (
      operation, queue, &self->noises, GPU_MAX_COMPONENTS * sizeof (GpuNoise));
  if (params->auto_kappa)
    measure_noise (self, queue, job, n_diffused);

  if (job->out) {
    for (int plane = 0; plane < job->in->format->n_planes; plane++)
      if (!is_overwritten (job->in, plane, n_diffused))
        gpu_copy_plane (self->copy, queue, job->in, job->out, plane);
    if (params->temporal > 0)
      gpu_temporal_begin_frame (&self->temporal, operation, queue, job->in,
          get_valid_range (params, job->in->format));

    self->work_enqueued = 0;
    for (int field = 0; field < gpu_frame_get_n_fields (job->in); field++)
      for (int i = 0; i < n_diffused; i++)
        denoise (self, queue, job, (guide + i) % n_diffused, field);
  }

  if (params->auto_kappa && params->report)
    gpu_queue_read (
        queue, self->noises.mem, sizeof self->first_noise, &self->first_noise);
}

static void
reset (GpuOperation *operation)
{
  gpu_temporal_forget (&((Anisodiff *) operation)->temporal);
}

double
gpu_anisodiff_get_measured_kappa (const GpuOperation *operation)
{
  return ((const Anisodiff *) operation)->first_noise.kappa;
}

const GpuOperationClass gpu_anisodiff_class = {
  .size = sizeof (Anisodiff),
  .params_size = sizeof (GpuAnisodiffParams),
  .get_modes = get_modes,
  .configure = configure,
  .enqueue = enqueue,
  .reset = reset,
};
