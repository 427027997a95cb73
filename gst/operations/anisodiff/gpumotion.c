/* Finds the motion between two pictures of floats, and moves one by it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpumotion.h"
#include "gpusources.h"

/* The coarsest level is at most this wide and high, and is searched this far.
 * So motion of up to a sixteenth of the frame is found at once. */
#define COARSEST_SIZE 64
#define COARSEST_REACH 4
/* In a larger frame, the motion at half the size is exact enough. */
#define MOST_MATCHED_PIXELS 1000000

/* A picture is laid out with a row to spare. */
G_STATIC_ASSERT (COARSEST_SIZE << (GPU_MOTION_MAX_LEVELS - 1) > GPU_MAX_SIZE);

void
gpu_motion_configure (
    GpuMotion *motion, GpuOperation *operation, gboolean holes)
{
  const GpuRecipe recipe = { .source = gpu_source_motion,
    .defines = holes ? "-DHOLES=1" : "-DHOLES=0" };

  motion->shrink = gpu_operation_add_kernel (operation, &recipe, "shrink");
  motion->match = gpu_operation_add_kernel (operation, &recipe, "match_nodes");
  motion->smooth =
      gpu_operation_add_kernel (operation, &recipe, "smooth_nodes");
  motion->subtract =
      gpu_operation_add_kernel (operation, &recipe, "subtract_past");
}

static GpuPadded
halve (GpuPadded shape)
{
  return gpu_padded_lay_out (
      gpu_divide_up (shape.width, 2), gpu_divide_up (shape.height, 2));
}

static int
count_nodes (int pixels)
{
  return gpu_divide_up (pixels, GPU_MOTION_CELL) + 1;
}

void
gpu_motion_start (GpuMotion *motion, GpuOperation *operation, GpuQueue *queue,
    GpuPadded shape, int n_guides)
{
  int nodes = count_nodes (shape.width) * count_nodes (shape.height);

  gpu_operation_reserve (
      operation, queue, &motion->matches, nodes * sizeof (GpuMatch));
  motion->n_levels = 1;
  do {
    int level = motion->n_levels++;

    shape = halve (shape);
    gsize size = gpu_padded_count_values (shape) * sizeof (cl_float);
    gpu_operation_reserve_zeros (operation, queue, &motion->now[level], size);
    gpu_operation_reserve_zeros (operation, queue, &motion->past[level], size);
    motion->first_nodes[level] = nodes;
    nodes += count_nodes (shape.width) * count_nodes (shape.height);
  } while (MAX (shape.width, shape.height) > COARSEST_SIZE);

  for (int i = 0; i < n_guides; i++)
    gpu_operation_reserve_zeros (
        operation, queue, &motion->vectors[i], nodes * sizeof (cl_float2));
}

void
gpu_motion_stop (GpuMotion *motion)
{
  for (int i = 0; i < GPU_MOTION_MAX_LEVELS; i++) {
    gpu_scratch_clear (&motion->now[i]);
    gpu_scratch_clear (&motion->past[i]);
  }
  gpu_scratch_clear (&motion->matches);
  for (int i = 0; i < GPU_MAX_COMPONENTS; i++)
    gpu_scratch_clear (&motion->vectors[i]);
}

static gboolean
is_large (GpuPadded shape)
{
  return shape.width * shape.height > MOST_MATCHED_PIXELS;
}

/* On the finest level that is matched, a search would follow the noise. */
static int
get_reach (int level, int finest, int coarsest)
{
  if (level < finest)
    return GPU_INHERIT_MOTION;
  if (level == coarsest)
    return COARSEST_REACH;
  return level > finest ? GPU_FINER_REACH : 0;
}

/* The share of the inherited vector's error that another must stay under. Noise
 * fades from level to level and a scene does not, so a coarse level can ask for
 * more. Otherwise a blank wall would drift, and lose its past at the edges. */
static cl_float
get_margin (int level, int finest)
{
  static const cl_float margins[] = { 0.95F, 0.85F, 0.7F, 0.55F };

  return margins[CLAMP (level - finest, 0, (int) G_N_ELEMENTS (margins) - 1)];
}

void
gpu_motion_find (
    GpuMotion *motion, GpuQueue *queue, const GpuMotionPictures *pictures)
{
  GpuLevel levels[GPU_MOTION_MAX_LEVELS + 1] = { { pictures->shape, 0 } };
  cl_mem now[GPU_MOTION_MAX_LEVELS] = { pictures->frame };
  cl_mem past[GPU_MOTION_MAX_LEVELS] = { pictures->means };
  cl_mem vectors = motion->vectors[pictures->guide].mem;
  int coarsest = motion->n_levels - 1;
  int finest = is_large (pictures->shape) ? 1 : 0;
  int step = motion->shrink->limits->tiled ? GPU_TILED_SHRUNK_COLUMNS
                                           : motion->shrink->lanes;

  for (int i = 1; i <= coarsest; i++) {
    levels[i] =
        (GpuLevel){ halve (levels[i - 1].shape), motion->first_nodes[i] };
    now[i] = motion->now[i].mem;
    past[i] = motion->past[i].mem;
    GPU_LAUNCH (queue, motion->shrink,
        gpu_kernel_cover (motion->shrink,
            gpu_divide_up (levels[i].shape.width, step),
            levels[i].shape.height),
        GPU_ARG (now[i - 1]), GPU_ARG (past[i - 1]),
        GPU_ARG (levels[i - 1].shape), GPU_ARG (now[i]), GPU_ARG (past[i]),
        GPU_ARG (levels[i].shape));
  }

  for (int i = coarsest; i >= 0; i--) {
    cl_int reach = get_reach (i, finest, coarsest);
    cl_float margin = get_margin (i, finest);
    int columns = count_nodes (levels[i].shape.width);
    int rows = count_nodes (levels[i].shape.height);
    GpuGrid grid = gpu_cover_with_crews (motion->match, columns, rows);

    /* See count_helpers () of match.cl. */
    if (reach > GPU_FINER_REACH)
      grid.groups[1] = rows;
    GPU_LAUNCH (queue, motion->match, grid, GPU_ARG (now[i]), GPU_ARG (past[i]),
        GPU_ARG (levels[i]), GPU_ARG (levels[i + 1]), GPU_ARG (reach),
        GPU_ARG (margin), GPU_ARG (vectors), GPU_ARG (motion->matches.mem));
    if (reach != GPU_INHERIT_MOTION)
      GPU_LAUNCH (queue, motion->smooth,
          gpu_kernel_cover_items (motion->smooth, columns, rows),
          GPU_ARG (motion->matches.mem), GPU_ARG (levels[i]),
          GPU_ARG (vectors));
  }
  motion->finest = levels[0];
}

void
gpu_motion_subtract (GpuMotion *motion, GpuQueue *queue,
    const GpuMotionPictures *pictures, cl_int2 subsampling)
{
  /* How far a cell's corners may differ for it to move as a whole. */
  const cl_float rigid_variance =
      is_large (motion->finest.shape) ? 0.03F : 0.012F;
  cl_mem vectors = motion->vectors[pictures->guide].mem;
  int rows =
      motion->subtract->limits->tiled ? GPU_TILED_SLICE_ROWS : GPU_MOTION_CELL;

  GPU_LAUNCH (queue, motion->subtract,
      gpu_padded_cover (pictures->shape, motion->subtract, rows),
      GPU_ARG (pictures->frame), GPU_ARG (pictures->means),
      GPU_ARG (pictures->counts), GPU_ARG (pictures->moved_counts),
      GPU_ARG (pictures->shape), GPU_ARG (vectors), GPU_ARG (motion->finest),
      GPU_ARG (subsampling), GPU_ARG (rigid_variance));
}
