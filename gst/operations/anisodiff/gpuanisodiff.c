/* Perona-Malik diffusion.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuanisodiff.h"
#include "gpudiffusiongrid.h"
#include "gpunoise.h"
#include "gputemporal.h"
#include "compute/gpuplane.h"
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

/* Whether a frame may have bytes that lie in no diffused component's cells. */
static gboolean
leaves_bytes_out (const GpuFormat *format, int n_diffused)
{
  /* At an odd width, packed chroma reaches further than its luma. */
  if (format->n_planes == 1)
    return gpu_format_count_block_pixels (format) > 1;
  return n_diffused < gpu_format_count_with_alpha (format);
}

/* Three tiles fit into one of NVIDIA's multiprocessors at 80 registers, and two
 * at 128. Left alone, its compiler takes a tile's room more. With holes in
 * cells that give several components, either limit makes it spill. */
static int
get_max_registers (const int *mode, GpuPacking packing)
{
  gboolean shares_cells = packing.pitch > gpu_divide_up (packing.depth, 8);

  if (mode[MODE_HOLES] && shares_cells && !mode[MODE_AVERAGED])
    return 0;
  return shares_cells || mode[MODE_AVERAGED] || mode[MODE_HOLES] ? 128 : 80;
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

  self->copy = leaves_bytes_out (&operation->in_format, mode[MODE_N_DIFFUSED])
      ? gpu_plane_add_copy (operation)
      : NULL;
  for (int i = 0; i < mode[MODE_N_DIFFUSED]; i++) {
    GpuPacking packing = gpu_format_get_packing (&operation->in_format, i);
    const GpuRecipe recipe = { .source = gpu_source_anisodiff,
      .defines = defines,
      .in = packing,
      .max_registers = get_max_registers (mode, packing) };

    self->diffuse[i] =
        gpu_operation_add_kernel (operation, &recipe, "anisodiff");
  }
  gpu_noise_meter_configure (&self->meter, operation,
      mode[MODE_AUTO_KAPPA] ? mode[MODE_N_DIFFUSED] : 0, mode[MODE_HOLES]);
  gpu_temporal_configure (&self->temporal, operation,
      mode[MODE_AVERAGED] ? mode[MODE_N_DIFFUSED] : 0, mode[MODE_HOLES]);
}

static float
limit_to_float (double value)
{
  return (float) MIN (value, G_MAXFLOAT);
}

static double
get_step (const GpuAnisodiffParams *params)
{
  return params->neighbors == 8 ? MIN (params->delta_t, GPU_LARGEST_STEP_OF_8)
                                : params->delta_t;
}

/* Fitted to the best fixed kappa of noisy photographs: docs/denoiser-design.md.
 */
static const struct {
  double at_defaults;
  double decline; /* the power of the diffusion time */
} kappa_fits[] = {
  [GPU_CONDUCTION_EXPONENTIAL] = { 2.5, -0.4 },
  [GPU_CONDUCTION_QUADRATIC] = { 1.48, -0.7 },
  [GPU_CONDUCTION_TUKEY] = { 4.4, -0.42 },
};

/* What the meter's kappa is multiplied by, to suit the settings. */
static float
get_kappa_per_sigma (const GpuAnisodiffParams *params)
{
  const double default_time = 5 * 6 / 7.0;
  double weights = params->neighbors == 8 ? 6 : 4;
  double time = params->iterations > 0
      ? params->iterations * get_step (params) * weights / default_time
      : 1;

  return (float) (kappa_fits[params->conduction].at_defaults *
      pow (MAX (time, 0.1), kappa_fits[params->conduction].decline));
}

/* With temporal, the property states the noise. That suits the default
 * diffusion as it is; others need more or less. */
static float
get_kappa_scale (const GpuAnisodiffParams *params)
{
  if (params->temporal == 0)
    return 1;
  return get_kappa_per_sigma (params) /
      (float) kappa_fits[GPU_CONDUCTION_QUADRATIC].at_defaults;
}

/* Components that are diffused together, because they share their cells. */
typedef struct {
  int first;
  int count;
  /* The target's cells have been written, and their other bits are to stay. */
  gboolean merges;
} Team;

static cl_uint
pack_shifts (const GpuFormat *format, Team team)
{
  cl_uint shifts = 0;

  for (int i = 0; i < team.count; i++)
    shifts |= (cl_uint) format->components[team.first + i].shift << 8 * i;
  return shifts;
}

static cl_uint
get_kept_bits (const GpuFormat *format, Team team)
{
  cl_uint sample = format->depth > 8 ? 0xffff : 0xff, own = 0;

  for (int i = 0; i < team.count; i++)
    own |= sample << (format->components[team.first + i].shift & ~7);
  return team.merges ? ~own : 0;
}

/* The kernel takes all of these. Those that its mode never reads are stand-ins.
 */
typedef struct {
  cl_mem states[2];
  cl_mem first_state;
  cl_mem strengths;
  cl_mem last_results;
  cl_mem verdicts;
} Buffers;

static Buffers
reserve_buffers (Anisodiff *self, GpuQueue *queue, const GpuAverage *average,
    gsize pixels, int launches)
{
  gsize size = sizeof (cl_float) * pixels;
  cl_mem odd = gpu_operation_reserve (
      &self->parent, queue, &self->states[1], launches > 2 ? size : 0);
  cl_mem even;

  if (average)
    return (Buffers){ { average->spare, odd }, average->means,
      average->strengths, average->last_results, average->verdicts };
  even = gpu_operation_reserve (
      &self->parent, queue, &self->states[0], launches > 1 ? size : 0);
  return (Buffers){ { even, odd }, odd, odd, odd, self->noises.mem };
}

/* Waits now and then, so that a flush or a stop can end a long frame. */
static void
pace (Anisodiff *self, GpuQueue *queue, double work)
{
  if (self->work_enqueued > WORK_BETWEEN_WAITS) {
    self->work_enqueued = 0;
    gpu_queue_wait (queue);
  }
  self->work_enqueued += work;
}

/* Without a temporal average, average is NULL. */
static void
diffuse (Anisodiff *self, GpuQueue *queue, const GpuAnisodiffParams *params,
    const GpuSurface *from, const GpuAverage *average, const GpuSurface *to,
    Team team)
{
  const GpuFormat *format = &self->parent.in_format;
  const GpuKernel *kernel = self->diffuse[team.first];
  int launches =
      gpu_diffusion_count_launches (kernel, (int) params->iterations);
  gsize pixels = (gsize) from->view.width * from->view.height;
  Buffers buffers = reserve_buffers (self, queue, average, pixels, launches);
  GpuDiffusion diffusion = {
    .kappa = params->auto_kappa
        ? get_kappa_per_sigma (params)
        : limit_to_float (params->kappa * get_kappa_scale (params)),
    .noise_index = params->auto_kappa ? team.first : -1,
    .delta_t = (float) get_step (params),
    .launches = launches,
    .border = params->border,
    .n_components = team.count,
    .shifts = pack_shifts (format, team),
    .kept_bits = get_kept_bits (format, team),
    .valid = get_valid_range (params, format),
  };

  if (average) {
    diffusion.verdict_index = average->verdict_index;
    diffusion.average = average->shape;
  }
  for (int i = 0; i < launches; i++) {
    cl_mem old_state =
        i > 0 ? buffers.states[(i - 1) % 2] : buffers.first_state;
    gsize local_size;
    GpuGrid grid;

    diffusion.launch = i;
    diffusion.iterations = ((int) params->iterations + i) / launches;
    diffusion.from_state = i > 0;
    diffusion.to_state = i < launches - 1;
    grid = gpu_diffusion_cover (kernel, &from->view, &diffusion, &local_size);
    pace (self, queue, (double) pixels * team.count * diffusion.iterations);

    GPU_LAUNCH (queue, kernel, grid, GPU_SURFACE_ARGS (from),
        GPU_SURFACE_ARGS (to), GPU_ARG (old_state),
        GPU_ARG (buffers.states[i % 2]), GPU_ARG (buffers.strengths),
        GPU_ARG (buffers.last_results), GPU_ARG (buffers.verdicts),
        GPU_ARG (self->noises.mem), GPU_ARG (diffusion), { local_size, NULL });
  }
}

static GpuSurface
get_field (const GpuFrame *frame, int component, int field)
{
  return gpu_frame_get_field (
      frame, gpu_frame_get_component (frame, component), field);
}

static void
measure_noise (
    Anisodiff *self, GpuQueue *queue, const GpuJob *job, int n_diffused)
{
  const GpuAnisodiffParams *params = job->params;
  /* The message needs the first, even of a frame that goes on as it is. */
  int n_measured = params->report ? MAX (n_diffused, 1) : n_diffused;

  for (int i = 0; i < n_measured; i++) {
    GpuSurface from = get_field (job->in, i, 0);

    gpu_noise_meter_enqueue (&self->meter, &self->parent, queue, &from, i,
        get_valid_range (params, job->in->format), self->noises.mem);
  }
}

static void
denoise (
    Anisodiff *self, GpuQueue *queue, const GpuJob *job, Team team, int field)
{
  const GpuAnisodiffParams *params = job->params;
  GpuSurface from = get_field (job->in, team.first, field);
  GpuSurface to = get_field (job->out, team.first, field);
  GpuAverage average;

  if (from.view.width == 0 || from.view.height == 0)
    return;
  if (params->temporal > 0)
    average = gpu_temporal_average (&self->temporal, &self->parent, queue,
        &(GpuTemporalParams){ params->temporal, limit_to_float (params->kappa),
            self->noises.mem, params->auto_kappa, params->iterations,
            (float) kappa_fits[params->conduction].decline },
        job->in, team.first, field);
  diffuse (self, queue, params, &from, params->temporal > 0 ? &average : NULL,
      &to, team);
}

static gboolean
have_same_cells (const GpuFrame *frame, int a, int b)
{
  const GpuComponent *components = frame->format->components;

  return components[a].plane == components[b].plane &&
      components[a].pitch == components[b].pitch &&
      gpu_frame_get_component (frame, a).view.width ==
      gpu_frame_get_component (frame, b).view.width;
}

static gboolean
cells_cover_plane (const GpuFrame *frame, int component)
{
  GpuSurface cells = gpu_frame_get_component (frame, component);
  int plane = frame->format->components[component].plane;

  return cells.view.width * cells.packing.pitch ==
      gpu_frame_get_plane (frame, plane).view.width;
}

static Team
form_team (Anisodiff *self, const GpuJob *job, int first, int n_diffused)
{
  const GpuAnisodiffParams *params = job->params;
  gboolean can_grow = params->temporal == 0 &&
      gpu_diffusion_takes_teams (
          self->diffuse[first], (int) params->iterations);
  Team team = { first, 1, FALSE };

  while (can_grow && first + team.count < n_diffused &&
      have_same_cells (job->in, first, first + team.count))
    team.count++;
  return team;
}

/* The first team in a plane brings along the rest of its cells. Only what they
 * leave out needs a copy. */
static void
denoise_frame (
    Anisodiff *self, GpuQueue *queue, const GpuJob *job, int n_diffused)
{
  const GpuFormat *format = job->in->format;
  gboolean begun[GPU_MAX_PLANES] = { FALSE };
  gboolean covered[GPU_MAX_PLANES] = { FALSE };
  Team teams[GPU_MAX_COMPONENTS];
  int n_teams = 0;

  for (int first = 0; first < n_diffused; n_teams++) {
    int plane = format->components[first].plane;

    if (!begun[plane])
      covered[plane] = cells_cover_plane (job->in, first);
    teams[n_teams] = form_team (self, job, first, n_diffused);
    teams[n_teams].merges = begun[plane] || !covered[plane];
    begun[plane] = TRUE;
    first += teams[n_teams].count;
  }

  for (int plane = 0; plane < format->n_planes; plane++)
    if (!covered[plane])
      gpu_copy_plane (self->copy, queue, job->in, job->out, plane);
  for (int field = 0; field < gpu_frame_get_n_fields (job->in); field++)
    for (int i = 0; i < n_teams; i++)
      denoise (self, queue, job, teams[i], field);
}

static void
enqueue (GpuOperation *operation, GpuQueue *queue, const GpuJob *job)
{
  Anisodiff *self = (Anisodiff *) operation;
  const GpuAnisodiffParams *params = job->params;
  int n_diffused = job->out ? operation->modes.of[MODE_N_DIFFUSED] : 0;

  gpu_operation_reserve (
      operation, queue, &self->noises, GPU_MAX_COMPONENTS * sizeof (GpuNoise));
  if (params->auto_kappa)
    measure_noise (self, queue, job, n_diffused);

  if (job->out) {
    if (params->temporal > 0)
      gpu_temporal_begin_frame (&self->temporal, operation, queue, job->in,
          get_valid_range (params, job->in->format));
    self->work_enqueued = 0;
    denoise_frame (self, queue, job, n_diffused);
  }

  if (params->auto_kappa && params->report)
    gpu_operation_read (operation, queue, self->noises.mem, sizeof (GpuNoise));
}

static void
reset (GpuOperation *operation)
{
  gpu_temporal_forget (&((Anisodiff *) operation)->temporal);
}

double
gpu_anisodiff_get_measured_kappa (
    const GpuOperation *operation, const GpuAnisodiffParams *params)
{
  const GpuNoise *noise = operation->results.data;

  return MAX (
      get_kappa_per_sigma (params) * noise->kappa / get_kappa_scale (params),
      GPU_MIN_KAPPA);
}

const GpuOperationClass gpu_anisodiff_class = {
  .size = sizeof (Anisodiff),
  .params_size = sizeof (GpuAnisodiffParams),
  .results_size = sizeof (GpuNoise),
  .get_modes = get_modes,
  .configure = configure,
  .enqueue = enqueue,
  .reset = reset,
};
