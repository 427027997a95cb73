/* Averages each sample over time, along its motion.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gputemporal.h"
#include "gpusources.h"

#include <math.h>

#define MAX_FIELDS 2
/* Enough for a steady figure in each band of brightness. */
#define MEASURED_BLOCKS 1200.0

static void
release_memory (GpuTemporal *temporal)
{
  gpu_motion_stop (&temporal->motion);
  for (int i = 0; i < GPU_MAX_COMPONENTS; i++) {
    gpu_scratch_clear (&temporal->components[i].means);
    gpu_scratch_clear (&temporal->components[i].counts);
    gpu_scratch_clear (&temporal->components[i].last_results);
  }
  gpu_scratch_clear (&temporal->verdicts);
  gpu_scratch_clear (&temporal->changes);
  gpu_scratch_clear (&temporal->moved_counts);
  gpu_scratch_clear (&temporal->change_counts);
  gpu_scratch_clear (&temporal->rises);
  gpu_scratch_clear (&temporal->grains);
  gpu_scratch_clear (&temporal->row_rises);
  gpu_scratch_clear (&temporal->lags);
}

void
gpu_temporal_configure (GpuTemporal *temporal, GpuOperation *operation,
    int n_components, gboolean holes)
{
  GpuRecipe recipe = { .source = gpu_source_temporal,
    .defines = holes ? "-DHOLES=1" : "-DHOLES=0" };

  if (n_components != temporal->n_components) {
    gpu_temporal_forget (temporal);
    release_memory (temporal);
    temporal->n_components = n_components;
  }
  if (n_components == 0)
    return;

  gpu_motion_configure (&temporal->motion, operation, holes);
  for (int i = 0; i < n_components; i++) {
    recipe.in = gpu_format_get_packing (&operation->in_format, i);
    temporal->components[i].import =
        gpu_operation_add_kernel (operation, &recipe, "import_frame");
    temporal->components[i].find_exposure =
        gpu_operation_add_kernel (operation, &recipe, "find_exposure");
    temporal->components[i].measure =
        gpu_operation_add_kernel (operation, &recipe, "measure_changes");
    temporal->components[i].merge =
        gpu_operation_add_kernel (operation, &recipe, "merge");
  }
  temporal->judge =
      gpu_operation_add_kernel (operation, &recipe, "judge_changes");
  temporal->find_stripes =
      gpu_operation_add_kernel (operation, &recipe, "find_stripes");
  temporal->map_lag = gpu_operation_add_kernel (operation, &recipe, "map_lag");
}

void
gpu_temporal_forget (GpuTemporal *temporal)
{
  temporal->has_past = FALSE;
}

/* The component whose motion this one follows. In coloured light, any of R, G
 * and B can be blank, and so can a mosaic's sites. */
static int
get_guide (const GpuFormat *format, int component)
{
  return format->model == GPU_MODEL_YUV ? 0 : component;
}

/* With all counts at zero, the first frame takes the same way as any other. */
static void
start (GpuTemporal *temporal, GpuOperation *operation, GpuQueue *queue,
    const GpuFrame *frame)
{
  gsize most = 0;

  for (int i = 0; i < temporal->n_components; i++) {
    GpuView view = gpu_frame_get_component (frame, i).view;
    /* Interlaced chroma may have a row more. */
    GpuPadded shape = gpu_padded_lay_out (view.width, view.height + 1);
    gsize values = gpu_padded_count_values (shape);

    gpu_operation_reserve_zeros (operation, queue,
        &temporal->components[i].means, values * sizeof (cl_float));
    gpu_operation_reserve_zeros (
        operation, queue, &temporal->components[i].counts, values);
    gpu_operation_reserve_zeros (
        operation, queue, &temporal->components[i].last_results, values);
    if (i == 0)
      gpu_motion_start (&temporal->motion, operation, queue, shape,
          get_guide (frame->format, temporal->n_components - 1) + 1);
    most = MAX (most, values);
  }

  gpu_operation_reserve_zeros (
      operation, queue, &temporal->changes, most * sizeof (cl_float));
  gpu_operation_reserve_zeros (operation, queue, &temporal->moved_counts, most);
  gpu_operation_reserve_zeros (operation, queue, &temporal->change_counts,
      sizeof (GpuChangeCounts[GPU_CPU_TALLIES]));
  gpu_operation_reserve_zeros (operation, queue, &temporal->verdicts,
      sizeof (GpuVerdict[MAX_FIELDS][GPU_MAX_COMPONENTS]));
}

void
gpu_temporal_begin_frame (GpuTemporal *temporal, GpuOperation *operation,
    GpuQueue *queue, const GpuFrame *frame, GpuRange valid)
{
  /* With another range, the means may hold what is now a hole. */
  temporal->fresh = !temporal->has_past ||
      valid.lowest != temporal->valid.lowest ||
      valid.highest != temporal->valid.highest;
  temporal->has_past = TRUE;
  temporal->valid = valid;
  if (temporal->fresh)
    start (temporal, operation, queue, frame);
}

static GpuMeasuredGrid
choose_measured_blocks (GpuPadded shape)
{
  int columns = MAX (shape.width / GPU_CHANGE_BLOCK_WIDTH, 1);
  int rows = MAX (shape.height / GPU_CHANGE_BLOCK_HEIGHT, 1);
  int step = (int) ceil (sqrt (columns * rows / MEASURED_BLOCKS));

  return (GpuMeasuredGrid){ step, gpu_divide_up (columns, step),
    gpu_divide_up (rows, step) };
}

static GpuGrid
cover_blocks (const GpuKernel *measure, GpuMeasuredGrid grid)
{
  if (measure->limits->tiled)
    return gpu_cover_with_crews (measure, grid.columns, grid.rows);
  return (GpuGrid){ { 1, GPU_CPU_TALLIES }, { 1, 1 } };
}

static void
judge_changes (GpuTemporal *temporal, GpuOperation *operation, GpuQueue *queue,
    const GpuKernel *measure, const GpuSurface *from, GpuPadded shape,
    GpuMeasuredGrid grid, cl_mem noises, GpuAveraging averaging)
{
  gsize blocks = (gsize) grid.columns * grid.rows;
  cl_mem rises = gpu_operation_reserve (
      operation, queue, &temporal->rises, blocks * sizeof (GpuBlockRise));
  cl_mem grains = gpu_operation_reserve (
      operation, queue, &temporal->grains, blocks * sizeof (GpuBlockGrain));
  cl_mem row_rises = gpu_operation_reserve (
      operation, queue, &temporal->row_rises, grid.rows * sizeof (GpuRowRise));

  GPU_LAUNCH (queue, measure, cover_blocks (measure, grid),
      GPU_SURFACE_ARGS (from), GPU_ARG (temporal->changes.mem),
      GPU_ARG (temporal->moved_counts.mem), GPU_ARG (shape), GPU_ARG (noises),
      GPU_ARG (averaging), GPU_ARG (temporal->verdicts.mem), GPU_ARG (grid),
      GPU_ARG (temporal->change_counts.mem), GPU_ARG (rises), GPU_ARG (grains));
  GPU_LAUNCH (queue, temporal->judge, gpu_kernel_one_group (temporal->judge),
      GPU_ARG (temporal->change_counts.mem), GPU_ARG (noises),
      GPU_ARG (averaging), GPU_ARG (temporal->verdicts.mem));
  GPU_LAUNCH (queue, temporal->find_stripes,
      gpu_kernel_one_group (temporal->find_stripes), GPU_ARG (rises),
      GPU_ARG (grid), GPU_ARG (temporal->verdicts.mem),
      GPU_ARG (averaging.verdict_index), GPU_ARG (row_rises));
}

static void
map_lag (GpuTemporal *temporal, GpuOperation *operation, GpuQueue *queue,
    GpuMeasuredGrid grid, cl_mem noises, GpuAveraging averaging, int guide,
    cl_int2 subsampling)
{
  cl_mem lags = gpu_operation_reserve (operation, queue, &temporal->lags,
      (gsize) grid.columns * grid.rows * sizeof (GpuLag));

  GPU_LAUNCH (queue, temporal->map_lag,
      gpu_kernel_cover (temporal->map_lag, grid.columns, grid.rows),
      GPU_ARG (temporal->rises.mem), GPU_ARG (temporal->grains.mem),
      GPU_ARG (grid), GPU_ARG (noises), GPU_ARG (averaging),
      GPU_ARG (temporal->verdicts.mem), GPU_ARG (temporal->row_rises.mem),
      GPU_ARG (temporal->motion.vectors[guide].mem),
      GPU_ARG (temporal->motion.finest), GPU_ARG (subsampling), GPU_ARG (lags));
}

static cl_int2
get_subsampling (const GpuFormat *format, int component, int guide)
{
  const GpuComponent *own = &format->components[component];
  const GpuComponent *base = &format->components[guide];

  return (cl_int2){ { own->x_subsampling - base->x_subsampling,
      own->y_subsampling - base->y_subsampling } };
}

GpuAverage
gpu_temporal_average (GpuTemporal *temporal, GpuOperation *operation,
    GpuQueue *queue, const GpuTemporalParams *params, const GpuFrame *frame,
    int component, int field)
{
  const GpuKernel *import = temporal->components[component].import;
  const GpuKernel *find_exposure =
      temporal->components[component].find_exposure;
  const GpuKernel *merge = temporal->components[component].merge;
  int guide = get_guide (frame->format, component);
  GpuSurface whole = gpu_frame_get_component (frame, component);
  GpuSurface from = gpu_frame_get_field (frame, whole, field);
  const GpuMotionPictures pictures = {
    .guide = guide,
    .shape = gpu_padded_get_field (
        gpu_padded_lay_out (whole.view.width, whole.view.height), field,
        gpu_frame_get_n_fields (frame)),
    .frame = temporal->changes.mem,
    .means = temporal->components[component].means.mem,
    .counts = temporal->components[component].counts.mem,
    .moved_counts = temporal->moved_counts.mem,
  };
  const GpuAveraging averaging = {
    .sigma = params->sigma,
    .noise_index = params->measured ? component : -1,
    .verdict_index = field * GPU_MAX_COMPONENTS + component,
    .guide_index = field * GPU_MAX_COMPONENTS + guide,
    .fresh = temporal->fresh,
    .frames = (float) params->frames,
    .patience = log2f ((float) params->frames + 1),
    .iterations = (cl_int) params->iterations,
    .decline = params->decline,
    .valid = temporal->valid,
  };
  const GpuMeasuredGrid grid = choose_measured_blocks (pictures.shape);
  const cl_int2 subsampling = get_subsampling (frame->format, component, guide);

  GPU_LAUNCH (queue, import, gpu_kernel_cover_view (import, &from.view),
      GPU_SURFACE_ARGS (&from), GPU_ARG (pictures.frame),
      GPU_ARG (pictures.shape), GPU_ARG (averaging),
      GPU_ARG (temporal->verdicts.mem));
  if (component == guide)
    gpu_motion_find (&temporal->motion, queue, &pictures);
  gpu_motion_subtract (&temporal->motion, queue, &pictures, subsampling);
  GPU_LAUNCH (queue, find_exposure, gpu_kernel_one_group (find_exposure),
      GPU_SURFACE_ARGS (&from), GPU_ARG (pictures.frame),
      GPU_ARG (pictures.shape), GPU_ARG (params->noises), GPU_ARG (averaging),
      GPU_ARG (temporal->verdicts.mem));
  judge_changes (temporal, operation, queue,
      temporal->components[component].measure, &from, pictures.shape, grid,
      params->noises, averaging);
  map_lag (temporal, operation, queue, grid, params->noises, averaging, guide,
      subsampling);
  GPU_LAUNCH (queue, merge,
      gpu_padded_cover (pictures.shape, merge, GPU_RUN_ROWS),
      GPU_SURFACE_ARGS (&from), GPU_ARG (pictures.frame),
      GPU_ARG (pictures.moved_counts), GPU_ARG (pictures.means),
      GPU_ARG (pictures.counts), GPU_ARG (pictures.shape), GPU_ARG (averaging),
      GPU_ARG (temporal->verdicts.mem), GPU_ARG (temporal->row_rises.mem),
      GPU_ARG (temporal->lags.mem), GPU_ARG (grid));

  /* merge () has written the strengths over the moved counts, and is done with
   * the changes. */
  return (GpuAverage){
    .shape = pictures.shape,
    .means = pictures.means,
    .strengths = pictures.moved_counts,
    .last_results = temporal->components[component].last_results.mem,
    .verdicts = temporal->verdicts.mem,
    .verdict_index = averaging.verdict_index,
    .spare = pictures.frame,
  };
}
