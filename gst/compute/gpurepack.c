/* Moves samples between any format and planes of their own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpurepack.h"

#include <string.h>

#define NO_BYTE 128

static int
count_word_bytes (const GpuFormat *format)
{
  return format->depth > 8 ? 2 : 1;
}

GpuFormat
gpu_format_make_planar (const GpuFormat *stored, gboolean split_mosaic)
{
  GpuFormat planar = *stored;

  if (split_mosaic) {
    planar.n_components = 4;
    for (int site = 0; site < 4; site++)
      planar.components[site] = (GpuComponent){ .x_subsampling = 1,
        .y_subsampling = 1,
        .x_origin = site % 2,
        .y_origin = site / 2 };
  }

  planar.big_endian = FALSE;
  planar.n_planes = gpu_format_count_with_alpha (&planar);
  for (int i = 0; i < planar.n_planes; i++) {
    GpuComponent *component = &planar.components[i];

    component->plane = i;
    component->pitch = count_word_bytes (stored);
    component->shift = component->n_more = 0;
  }
  return planar;
}

/* One plane's work. */
typedef struct {
  const GpuFormat *format;
  gboolean packs;
  GpuSurface bytes;
  GpuSurface original; /* the same plane of the frame that alpha is kept from */
  GpuRepacking repacking;
  gboolean has_work;
} Plan;

/* Steps are whole cells, and whole words of 4 bytes. */
static Plan
plan_new (gboolean packs, const GpuFormat *format, GpuSurface bytes,
    int largest_pitch)
{
  return (Plan){ format, packs, bytes, bytes,
    { .step_bytes = largest_pitch % 3 == 0 ? 12 : 16 }, FALSE };
}

static void
add_move (Plan *plan, const GpuComponent *component, int depth, GpuSurface to)
{
  GpuMove *move = &plan->repacking.moves[plan->repacking.n_moves++];
  int word_bytes = count_word_bytes (plan->format);
  int in_cell = component->n_more + 1;
  int n_samples = plan->repacking.step_bytes / component->pitch * in_cell;

  *move = (GpuMove){ .planar = to.view,
    .step_bytes = n_samples * word_bytes,
    .factors = { 1, 1, 1, 1, 1, 1, 1, 1 },
    .shift = 8 * word_bytes - depth };
  move->planar.width *= word_bytes;
  plan->has_work = TRUE;
  memset (move->shuffle, NO_BYTE, sizeof move->shuffle);

  for (int i = 0; i < n_samples; i++) {
    int bit = i % in_cell ? component->more_shifts[i % in_cell - 1]
                          : component->shift;
    /* The word that ends with the sample's highest bit never leaves the cell.
     */
    int byte = MAX ((bit + depth - 1) / 8 + 1 - word_bytes, 0);
    int shift = bit - 8 * byte;

    if (word_bytes == 2)
      move->factors[i] = 1 << (plan->packs ? shift : move->shift - shift);
    for (int k = 0; k < word_bytes; k++) {
      int planar = i * word_bytes + k;
      int packed = i / in_cell * component->pitch + byte +
          (plan->format->big_endian ? word_bytes - 1 - k : k);

      move->shuffle[plan->packs ? packed : planar] =
          plan->packs ? planar : packed;
    }
  }
}

/* Sets the bits that a packed step has if all of a component is one sample. */
static void
set_bits_of_step (Plan *plan, const GpuComponent *component, int depth,
    int sample, cl_uchar *step)
{
  int word_bytes = count_word_bytes (plan->format);

  add_move (plan, component, depth, (GpuSurface){ 0 });

  const GpuMove *move = &plan->repacking.moves[--plan->repacking.n_moves];
  for (gsize i = 0; i < sizeof move->shuffle; i++) {
    int byte = move->shuffle[i];

    if (byte != NO_BYTE)
      step[i] |= sample * move->factors[byte / 2] >> 8 * (byte % word_bytes);
  }
}

/* Packs a component that has no plane to be read from. */
static void
add_left_out (Plan *plan, int component)
{
  const GpuFormat *format = plan->format;

  if (component < format->n_components) {
    set_bits_of_step (plan, &format->components[component], format->depth,
        gpu_format_get_neutral_chroma (format), plan->repacking.fixed);
  } else {
    set_bits_of_step (plan, &format->components[component], format->alpha_depth,
        (1 << format->alpha_depth) - 1, plan->repacking.kept);
    plan->repacking.keeps = TRUE;
  }
}

static void
launch (
    const GpuKernel *kernel, GpuQueue *queue, const Plan *plan, cl_mem planar)
{
  const GpuView *view = &plan->bytes.view;
  int steps = gpu_divide_up (view->width, plan->repacking.step_bytes);
  /* An even number of steps makes whole words of every component. */
  int items = MAX (kernel->group_size & ~1, 1);
  GpuGrid grid = kernel->limits->tiled
      ? (GpuGrid){ { gpu_divide_up (steps, items), view->height },
          { items, 1 } }
      : gpu_kernel_cover (
            kernel, steps * MAX (plan->repacking.n_moves, 1), view->height);

  if (plan->has_work && plan->packs)
    GPU_LAUNCH (queue, kernel, grid, GPU_SURFACE_ARGS (&plan->bytes),
        GPU_ARG (planar), GPU_ARG (plan->repacking),
        GPU_SURFACE_ARGS (&plan->original));
  else if (plan->has_work)
    GPU_LAUNCH (queue, kernel, grid, GPU_SURFACE_ARGS (&plan->bytes),
        GPU_ARG (planar), GPU_ARG (plan->repacking));
}

static Plan
plan_plane (gboolean packs, const GpuFrame *stored, const GpuFrame *planar,
    guint components, int plane)
{
  const GpuFormat *format = stored->format;
  int count = gpu_format_count_with_alpha (format), largest_pitch = 1;
  Plan plan;

  for (int i = 0; i < count; i++)
    if (format->components[i].plane == plane)
      largest_pitch = MAX (largest_pitch, format->components[i].pitch);

  plan = plan_new (
      packs, format, gpu_frame_get_plane (stored, plane), largest_pitch);
  for (int i = 0; i < count; i++) {
    if (format->components[i].plane != plane)
      continue;
    if (components & 1U << i)
      add_move (&plan, &format->components[i],
          i < format->n_components ? format->depth : format->alpha_depth,
          gpu_frame_get_component (planar, i));
    else if (plan.packs)
      add_left_out (&plan, i);
  }
  return plan;
}

static gboolean
is_pack (const GpuKernel *kernel)
{
  return g_str_equal (kernel->name, "pack");
}

/* The even rows hold two sites, and the odd rows the other two. */
static void
repack_mosaic (const GpuKernel *kernel, GpuQueue *queue, const GpuFrame *stored,
    const GpuFrame *sites)
{
  const GpuFormat *format = stored->format;
  const GpuFrame by_parity = { .interlaced = TRUE };
  int pitch = format->components[0].pitch;

  for (int parity = 0; parity < 2; parity++) {
    Plan plan = plan_new (is_pack (kernel), format,
        gpu_frame_get_field (
            &by_parity, gpu_frame_get_plane (stored, 0), parity),
        2 * pitch);

    for (int column = 0; column < 2; column++)
      add_move (&plan,
          &(GpuComponent){ .pitch = 2 * pitch, .shift = 8 * pitch * column },
          format->depth, gpu_frame_get_component (sites, 2 * parity + column));
    launch (kernel, queue, &plan, sites->planes[0].mem);
  }
}

void
gpu_repack (const GpuKernel *kernel, GpuQueue *queue, const GpuFrame *stored,
    const GpuFrame *planar, guint components)
{
  if (planar->format->n_components > stored->format->n_components) {
    repack_mosaic (kernel, queue, stored, planar);
    return;
  }
  for (int i = 0; i < stored->format->n_planes; i++) {
    Plan plan = plan_plane (is_pack (kernel), stored, planar, components, i);

    launch (kernel, queue, &plan, planar->planes[0].mem);
  }
}

/* Of one plane. Where they multiply it alike, one shuffle does for all. */
static void
merge_moves (GpuRepacking *repacking)
{
  GpuMove *first = repacking->moves;

  for (; repacking->n_moves > 1; repacking->n_moves--) {
    const GpuMove *last = first + repacking->n_moves - 1;

    if (memcmp (first->factors, last->factors, sizeof last->factors) != 0)
      return;
    for (gsize i = 0; i < sizeof last->shuffle; i++)
      first->shuffle[i] = MIN (first->shuffle[i], last->shuffle[i]);
  }
}

void
gpu_pack_grey (const GpuKernel *pack, GpuQueue *queue, const GpuFrame *stored,
    const GpuFrame *planar, const GpuFrame *original)
{
  const guint luma = 1, colours = 7;
  gboolean is_rgb = stored->format->model == GPU_MODEL_RGB;
  GpuFrame grey = *planar;

  grey.planes[1] = grey.planes[2] = grey.planes[0];
  for (int i = 0; i < stored->format->n_planes; i++) {
    Plan plan = plan_plane (TRUE, stored, &grey, is_rgb ? colours : luma, i);

    merge_moves (&plan.repacking);
    if (plan.repacking.keeps)
      plan.original = gpu_frame_get_plane (original, i);
    launch (pack, queue, &plan, grey.planes[0].mem);
  }
}

GpuLumaSource
gpu_repack_plan_luma (const GpuFrame *stored, const GpuFrame *planar)
{
  Plan plan = plan_plane (FALSE, stored, planar, 1, 0);

  return (GpuLumaSource){ .view = plan.bytes.view, .plan = plan.repacking };
}
