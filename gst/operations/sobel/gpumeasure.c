/* Measures a region of a frame's gradients, for normalize and auto-threshold.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpumeasure.h"
#include "gpugaussian.h"
#include "gpusources.h"

#include <math.h>

/* The highest digit of a positive float. */
#define FIRST_DIGIT_SHIFT (31 - GPU_RANK_DIGIT_BITS)

/* The points of two fields are counted in 16 bits. */
G_STATIC_ASSERT (
    2 * GPU_THRESHOLD_POINT_COLUMNS * GPU_THRESHOLD_MIDDLE_ROWS < 1 << 16);

static GpuKernel *
add_kernel (GpuOperation *operation, gboolean is_needed, const char *name)
{
  const GpuRecipe recipe = { .source = gpu_source_measure,
    .defines = "-DSTRENGTH=int" };

  return is_needed ? gpu_operation_add_kernel (operation, &recipe, name) : NULL;
}

void
gpu_measure_configure (
    GpuMeasure *measure, GpuOperation *operation, GpuMeasureSteps steps)
{
  gboolean tally = (steps & GPU_MEASURE_TALLY) != 0;
  gboolean rank = (steps & GPU_MEASURE_RANK) != 0;
  gboolean thresholds = (steps & GPU_MEASURE_THRESHOLDS) != 0;

  measure->operation = operation;
  measure->tally_map = add_kernel (operation, tally, "tally_map");
  measure->merge_tallies = add_kernel (operation, tally, "merge_tallies");
  measure->reset_histogram = add_kernel (operation, rank, "reset_histogram");
  measure->count_digits = add_kernel (operation, rank, "count_digits");
  measure->choose_digit = add_kernel (operation, rank, "choose_digit");
  measure->begin_sizes = add_kernel (operation, thresholds, "begin_sizes");
  measure->count_sizes_in_blocks =
      add_kernel (operation, thresholds, "count_sizes_in_blocks");
  measure->count_sizes_at_points =
      add_kernel (operation, thresholds, "count_sizes_at_points");
  measure->choose_thresholds =
      add_kernel (operation, thresholds, "choose_thresholds");
}

/* For my_area_columns (). Never empty, so that a rehearsal launches it. */
static GpuGrid
cover_area (const GpuKernel *kernel, const GpuMeasuredField *field)
{
  const GpuArea *part = &field->area.part;
  const GpuView view = { .width =
                             part->x % kernel->lanes + MAX (part->width, 1),
    .height = MAX (part->height, 1) };

  return gpu_kernel_cover_view (kernel, &view);
}

static int
count_groups (GpuGrid grid)
{
  return grid.groups[0] * grid.groups[1];
}

void
gpu_measure_tally (GpuMeasure *measure, GpuQueue *queue,
    const GpuMeasuredField *fields, int n_fields)
{
  const GpuKernel *kernel = measure->tally_map;
  gsize n_parts = 0;
  cl_int done = 0;

  for (int i = 0; i < n_fields; i++)
    n_parts += count_groups (cover_area (kernel, &fields[i]));
  gpu_operation_reserve (
      measure->operation, queue, &measure->parts, sizeof (GpuTally) * n_parts);

  for (int i = 0; i < n_fields; i++) {
    GpuGrid grid = cover_area (kernel, &fields[i]);

    GPU_LAUNCH (queue, kernel, grid, GPU_ARG (fields[i].map),
        GPU_ARG (fields[i].area), GPU_ARG (measure->parts.mem), GPU_ARG (done));
    done += count_groups (grid);
  }
  GPU_LAUNCH (queue, measure->merge_tallies,
      gpu_kernel_one_group (measure->merge_tallies),
      GPU_ARG (measure->parts.mem), GPU_ARG (done),
      GPU_ARG (measure->findings.mem));
}

void
gpu_measure_rank (GpuMeasure *measure, GpuQueue *queue,
    const GpuMeasuredField *fields, int n_fields, cl_uint rank)
{
  gpu_operation_reserve (
      measure->operation, queue, &measure->histogram, sizeof (GpuHistogram));
  GPU_LAUNCH (queue, measure->reset_histogram,
      gpu_kernel_one_group (measure->reset_histogram),
      GPU_ARG (measure->histogram.mem), GPU_ARG (rank));
  for (cl_int shift = FIRST_DIGIT_SHIFT; shift >= 0;
       shift -= GPU_RANK_DIGIT_BITS) {
    for (int i = 0; i < n_fields; i++)
      GPU_LAUNCH (queue, measure->count_digits,
          cover_area (measure->count_digits, &fields[i]),
          GPU_ARG (fields[i].map), GPU_ARG (fields[i].area),
          GPU_ARG (measure->histogram.mem), GPU_ARG (shift));
    GPU_LAUNCH (queue, measure->choose_digit,
        gpu_kernel_one_group (measure->choose_digit),
        GPU_ARG (measure->histogram.mem), GPU_ARG (shift),
        GPU_ARG (fields->area.is_squared), GPU_ARG (measure->findings.mem));
  }
}

/* A camera's grains of noise are about a pixel wide, and the mask and the blur
 * widen them. */
static double
get_grain (const GpuGradientKind *kind, double sigma)
{
  return sqrt (sigma * sigma + (kind->mask_size + 3) / 4.0);
}

/* The mean step between the sizes of neighbours over their spread, in noise.
 * A wide blur or a corner's window makes a texture as rough as that. */
static double
get_roughness (const GpuGradientKind *kind, double sigma, GpuModel model)
{
  /* A mosaic's luma is blurred already. */
  double blur = model == GPU_MODEL_BAYER ? hypot (sigma, 0.7) : sigma;

  if (kind->corner_radius > 0 || sigma > 2)
    return 0;
  return 1.2 / get_grain (kind, blur);
}

/* The corner measure is a mean over its window, so noise makes it stray less:
 * the less, the more grains of noise fit across. The 2 is for parts of the
 * picture that are noisier than the rest. */
static double
get_clearance (const GpuGradientKind *kind, double sigma)
{
  double grain = get_grain (kind, sigma);

  if (kind->corner_radius == 0)
    return GPU_GRADIENT_CLEARANCE;
  return MIN (
      2 + 5 * grain / (2 * kind->corner_radius + 1), GPU_GRADIENT_CLEARANCE);
}

static GpuSizeTraits
get_size_traits (
    const GpuGradientKind *kind, double sigma, GpuModel model, int n_fields)
{
  return (GpuSizeTraits){
    .unit = (float) kind->strength.mask_sum,
    /* A blur spreads a step over about twice its sigma. */
    .one_step = (float) (1 / MAX (sigma, 1)),
    .clearance = (float) get_clearance (kind, sigma),
    .roughness = (float) get_roughness (kind, sigma, model),
    .reach = gpu_gaussian_get_radius (sigma) + kind->mask_size / 2 +
        kind->corner_radius,
    .n_fields = n_fields,
  };
}

void
gpu_measure_thresholds (GpuMeasure *measure, GpuQueue *queue,
    const GpuMeasuredField *fields, int n_fields, const GpuGradientKind *kind,
    double sigma)
{
  /* A region of one row lies in one field. */
  if (n_fields == 2 &&
      MIN (fields[0].area.part.height, fields[1].area.part.height) == 0) {
    fields += fields[0].area.part.height == 0;
    n_fields = 1;
  }

  GpuSizeTraits traits = get_size_traits (
      kind, sigma, measure->operation->in_format.model, n_fields);
  int block_items =
      measure->operation->limits.tiled ? GPU_THRESHOLD_TILED_ITEMS : 1;
  cl_mem sizes = gpu_operation_reserve (
      measure->operation, queue, &measure->sizes, sizeof (GpuSizeSurvey));

  GPU_LAUNCH (queue, measure->begin_sizes,
      gpu_kernel_one_group (measure->begin_sizes), GPU_ARG (sizes));
  for (int i = 0; i < n_fields; i++)
    GPU_LAUNCH (queue, measure->count_sizes_in_blocks,
        gpu_kernel_cover (measure->count_sizes_in_blocks,
            GPU_THRESHOLD_BLOCK_COLUMNS * block_items,
            GPU_THRESHOLD_BLOCK_ROWS),
        GPU_ARG (fields[i].map), GPU_ARG (fields[i].area), GPU_ARG (sizes),
        GPU_ARG (traits));
  for (int i = 0; i < n_fields; i++)
    GPU_LAUNCH (queue, measure->count_sizes_at_points,
        gpu_kernel_cover (measure->count_sizes_at_points,
            GPU_THRESHOLD_POINT_COLUMNS / measure->count_sizes_at_points->lanes,
            GPU_THRESHOLD_POINT_ROWS),
        GPU_ARG (fields[i].map), GPU_ARG (fields[i].area), GPU_ARG (sizes),
        GPU_ARG (traits));
  GPU_LAUNCH (queue, measure->choose_thresholds,
      gpu_kernel_one_group (measure->choose_thresholds), GPU_ARG (sizes),
      GPU_ARG (fields->area), GPU_ARG (traits),
      GPU_ARG (measure->findings.mem));
}
