/* Perona-Malik diffusion.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuanisodiff.h"
#include "gpuplane.h"
#include "gpusources.h"

#include <math.h>

/* Enough for a kappa that moves by one percent between frames. */
#define NOISE_SAMPLES 500e3
/* Pixel-iterations to enqueue before looking for a cancel: a tenth of a second
 * on a slow CPU. */
#define WORK_BETWEEN_WAITS 100e6
/* The rows of a wavefront should stay in a core's own cache. */
#define WAVEFRONT_BYTES (128 * 1024)

typedef struct {
  GpuQueue *queue;
  const GpuAnisodiffParams *params;
  cl_mem kappas;
  cl_mem states[2];
  double work_enqueued;
} Anisodiff;

/* Fitted to the best fixed kappa of noisy photographs: docs/design.md. */
static float
get_kappa_per_sigma (const GpuAnisodiffParams *params)
{
  static const struct {
    double at_defaults;
    double decline; /* the power of the diffusion time */
  } fits[] = {
    [GPU_CONDUCTION_EXPONENTIAL] = { 2.5, -0.4 },
    [GPU_CONDUCTION_QUADRATIC] = { 1.48, -0.7 },
    [GPU_CONDUCTION_TUKEY] = { 4.4, -0.42 },
  };
  double weights = params->neighbors == 8 ? 6 : 4;
  double time = params->iterations * params->delta_t * weights / (5 * 6 / 7.0);

  return (float) (fits[params->conduction].at_defaults *
      pow (MAX (time, 0.1), fits[params->conduction].decline));
}

static void
measure_kappa (const Anisodiff *job, const GpuSurface *from, cl_int index)
{
  const GpuProgram program = {
    .source = gpu_source_noise, .in = from, .lanes = 2 * GPU_NOISE_BLOCK
  };
  double pixels = (double) from->view.width * from->view.height;
  cl_int step = (int) ceil (sqrt (pixels / NOISE_SAMPLES));
  cl_float kappa_per_sigma = get_kappa_per_sigma (job->params);

  GPU_LAUNCH (job->queue, &program, "measure_kappa",
      ((GpuGrid){ { 1, 1 }, { job->queue->team_size, 1 } }),
      GPU_SURFACE_ARGS (from), GPU_ARG (step), GPU_ARG (kappa_per_sigma),
      GPU_MEM_ARG (job->kappas), GPU_ARG (index));
}

static int
count_launches (const GpuQueue *queue, const GpuAnisodiffParams *params)
{
  return gpu_divide_up ((int) params->iterations,
      queue->tiled ? GPU_DIFFUSION_TILE_HALO : GPU_DIFFUSION_STRIP_HALO);
}

static GpuGrid
get_tiles (const GpuQueue *queue, const GpuView *view)
{
  int rows = queue->group_size / GPU_DIFFUSION_TILE_ITEMS;
  int width = GPU_DIFFUSION_TILE_ITEMS * queue->lanes;
  int height = rows * GPU_DIFFUSION_ITEM_ROWS;

  return (GpuGrid){
    { gpu_divide_up (view->width, width - 2 * GPU_DIFFUSION_TILE_HALO),
        gpu_divide_up (view->height, height - 2 * GPU_DIFFUSION_TILE_HALO) },
    { GPU_DIFFUSION_TILE_ITEMS, rows }
  };
}

/* Strips overlap by their halos, so there are as few as keep the cores busy. */
static GpuGrid
get_strips (const GpuQueue *queue, const GpuView *view, int iterations,
    cl_int *chunk, gsize *local_size)
{
  const GpuDeviceInfo *info = &queue->device->info;
  int margin = 2 * GPU_DIFFUSION_STRIP_HALO + queue->lanes;
  int column_size = (2 * iterations + 1) * (int) sizeof (cl_float);
  int budget =
      (int) MIN (info->local_memory * 3 / 4, (cl_ulong) WAVEFRONT_BYTES);
  int widest = (budget / column_size - margin) / queue->lanes * queue->lanes;
  int columns = gpu_divide_up (view->width, widest);
  /* Twice the vectors of the wavefront leaves room for the halo's rows. */
  int bands = gpu_queue_count_strips (queue, view->height, 1, 8 * iterations,
      2 * budget / (int) sizeof (cl_float16));

  *chunk = gpu_divide_up (view->width, columns * queue->lanes) * queue->lanes;
  *local_size = (gsize) column_size * (*chunk + margin);
  return (GpuGrid){ { gpu_divide_up (view->width, *chunk), bands }, { 1, 1 } };
}

static void
diffuse (
    Anisodiff *job, const GpuSurface *from, const GpuSurface *to, int component)
{
  GpuQueue *queue = job->queue;
  const GpuAnisodiffParams *params = job->params;
  GpuProgram program = {
    .source =
        queue->tiled ? gpu_source_anisodiff_tiled : gpu_source_anisodiff_vector,
    .in = from,
  };
  int launches = count_launches (queue, params);

  g_snprintf (program.defines, sizeof program.defines,
      "-DCONDUCTION=%d -DNEIGHBORS=%d", params->conduction, params->neighbors);

  for (int i = 0; i < launches; i++) {
    const GpuDiffusion diffusion = {
      .kappa = (float) MIN (params->kappa, G_MAXFLOAT),
      .kappa_index = params->auto_kappa ? component : -1,
      .delta_t = (float) params->delta_t,
      .iterations = ((int) params->iterations + i) / launches,
      .border = params->border,
      .from_state = i > 0,
      .to_state = i < launches - 1,
    };
    gsize local_size = 0;
    cl_int chunk = 0;
    GpuGrid grid = queue->tiled
        ? get_tiles (queue, &from->view)
        : get_strips (
              queue, &from->view, diffusion.iterations, &chunk, &local_size);

    if (job->work_enqueued > WORK_BETWEEN_WAITS) {
      job->work_enqueued = 0;
      gpu_queue_wait (queue);
    }
    job->work_enqueued +=
        (double) from->view.width * from->view.height * diffusion.iterations;

    const GpuArg args[] = { GPU_SURFACE_ARGS (from), GPU_SURFACE_ARGS (to),
      GPU_MEM_ARG (job->states[(i + 1) % 2]), GPU_MEM_ARG (job->states[i % 2]),
      GPU_MEM_ARG (job->kappas), GPU_ARG (diffusion), { local_size, NULL },
      GPU_ARG (chunk) };
    gpu_queue_launch (queue, &program, "anisodiff", grid, args,
        G_N_ELEMENTS (args) - (queue->tiled ? 2 : 0));
  }
}

static int
count_diffused (const GpuAnisodiffParams *params, const GpuFormat *format)
{
  if (params->iterations == 0)
    return 0;
  if (params->components == GPU_COMPONENTS_LUMA &&
      format->model == GPU_MODEL_YUV)
    return 1;
  return format->n_components;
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

void
gpu_anisodiff (GpuQueue *queue, const GpuAnisodiffParams *params,
    const GpuFrame *in, const GpuFrame *out, double *kappa)
{
  int n_diffused = count_diffused (params, in->format);
  gboolean measured = params->auto_kappa && n_diffused > 0;
  gsize state_size = sizeof (cl_float) * in->width * in->height;
  int launches = count_launches (queue, params);
  Anisodiff job = {
    .queue = queue,
    .params = params,
    .kappas = gpu_queue_get_scratch (queue, "kappas", 3 * sizeof (cl_float)),
    .states = {
      gpu_queue_get_scratch (queue, "even state", launches > 1 ? state_size : 1),
      gpu_queue_get_scratch (queue, "odd state", launches > 2 ? state_size : 1),
    },
  };
  cl_float first_kappa = 0;

  for (int plane = 0; plane < in->format->n_planes; plane++)
    if (!is_overwritten (in, plane, n_diffused))
      gpu_copy_plane (queue, in, out, plane);

  for (int i = 0; i < n_diffused; i++) {
    for (int field = 0; field < gpu_frame_get_n_fields (in); field++) {
      GpuSurface from =
          gpu_frame_get_field (in, gpu_frame_get_component (in, i), field);
      GpuSurface to =
          gpu_frame_get_field (out, gpu_frame_get_component (out, i), field);

      if (measured && field == 0)
        measure_kappa (&job, &from, i);
      diffuse (&job, &from, &to, i);
    }
  }

  if (kappa && measured)
    gpu_queue_read (queue, job.kappas, sizeof first_kappa, &first_kappa);
  if (kappa)
    *kappa = measured ? first_kappa : params->kappa;
}

/* Drivers finish compiling at the first launch, so this filters one pixel. */
void
gpu_anisodiff_prepare (
    GpuQueue *queue, const GpuAnisodiffParams *params, const GpuFormat *format)
{
  const int room = 16;
  cl_mem mem =
      gpu_queue_get_scratch (queue, "pixel", (gsize) 2 * GPU_MAX_PLANES * room);
  GpuAnisodiffParams once = *params;
  GpuFrame frames[2];

  for (int i = 0; i < 2; i++) {
    frames[i] = (GpuFrame){ .format = format, .width = 1, .height = 1 };
    for (int plane = 0; plane < GPU_MAX_PLANES; plane++)
      frames[i].planes[plane] =
          (GpuPlane){ mem, (gint64) (i * GPU_MAX_PLANES + plane) * room, room };
  }
  gpu_clear_frame (queue, &frames[0]);
  once.iterations = 1;
  gpu_anisodiff (queue, &once, &frames[0], &frames[1], NULL);
}
