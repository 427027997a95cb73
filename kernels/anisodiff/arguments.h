/* What the host and gpuanisodiff's kernels agree on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef GPU_ANISODIFF_ARGUMENTS_H
#define GPU_ANISODIFF_ARGUMENTS_H

#include "../common/arguments.h"

typedef enum {
  GPU_CONDUCTION_EXPONENTIAL = 1,
  GPU_CONDUCTION_QUADRATIC,
  GPU_CONDUCTION_TUKEY,
} GpuConduction;

/* Beyond these the result is the same, and floats would overflow. */
#define GPU_MIN_KAPPA 1e-6f
#define GPU_MAX_KAPPA 1e9f

/* Samples outside these are holes. A side with no limit is infinite. */
typedef struct {
  cl_float lowest;
  cl_float highest;
} GpuRange;

/* Where a picture of floats or of bytes lies in its buffer, in values. */
typedef struct {
  cl_int origin;
  cl_int pitch;
  cl_int width;
  cl_int height;
} GpuPadded;

/* One launch of diffusion. */
typedef struct {
  cl_float kappa;
  cl_int noise_index; /* of the measured kappa that multiplies it, or -1 */
  cl_float delta_t;
  cl_int iterations;
  /* Which of how many. They share the iterations of a temporal verdict. */
  cl_int launch;
  cl_int launches;
  cl_int verdict_index;
  cl_int border;
  cl_int from_state; /* floats of an earlier launch, in place of the source */
  cl_int to_state;
  cl_int strip_width;
  cl_int halo_columns; /* of a tile */
  cl_int halo_rows;
  /* Components that share their cells, one after the other. Each has a byte of
   * shifts, and the noise after that of the one before. */
  cl_int n_components;
  cl_uint shifts;
  /* The bits of each target cell that must stay. If 0, all but the diffused
   * samples is copied from the source. */
  cl_uint kept_bits;
  GpuRange valid;
  GpuPadded average; /* the shape of the means and strengths */
} GpuDiffusion;

/* A halo is the margin that a strip or tile reads but does not write. Each
 * iteration uses up one pixel of it. */
enum {
  GPU_DIFFUSION_STRIP_HALO = 16,
  GPU_DIFFUSION_TILE_HALO = 8, /* at most */
  GPU_DIFFUSION_ITEM_ROWS = 8, /* of a work-item's block, which is 4 wide */
  GPU_DIFFUSION_RIM_FLOATS = 20,
};

/* auto-kappa */

enum {
  GPU_NOISE_BLOCK = 8, /* pixels square */
  GPU_NOISE_OFFSET = 3, /* of the pixels around blocks, where there is room */
  GPU_NOISE_TILED_PARTS = 2, /* work-items that share a block on a GPU */
};

#define GPU_NOISE_OCTAVES 26
#define GPU_NOISE_BINS (GPU_NOISE_OCTAVES * 16)
#define GPU_NOISE_HISTOGRAMS 4
#define GPU_NOISE_FIGURES 9
/* See quantised.cl. */
#define GPU_NOISE_WAVES 7
#define GPU_NOISE_WAVE_SIZES 80

/* The pairs of blocks that are looked at: every step-th, across and down. */
typedef struct {
  cl_int left;
  cl_int top;
  cl_int step;
  cl_int columns;
  cl_int rows;
  cl_int pairs_per_group;
} GpuBlockGrid;

typedef struct {
  cl_float level;
  cl_float roughness; /* negative if there are no bars */
  cl_float sigma; /* of their own noise */
} GpuBars;

/* The box of blocks between the bars, and two kinds of block in it. */
typedef struct {
  cl_int left;
  cl_int top;
  cl_int right;
  cl_int bottom;
  cl_int holes;
  cl_int measured;
} GpuExtent;

typedef struct {
  GpuBars bars;
  GpuExtent extent;
  cl_uint bins[GPU_NOISE_HISTOGRAMS * GPU_NOISE_BINS];
  cl_uint wave_sizes[GPU_NOISE_WAVES * GPU_NOISE_WAVE_SIZES];
  /* finish_survey's steps, which a small device has no local memory for. */
  cl_uint octaves[GPU_NOISE_HISTOGRAMS * GPU_NOISE_OCTAVES];
  cl_float parts[GPU_NOISE_FIGURES * GPU_NOISE_OCTAVES];
} GpuSurvey;

typedef struct {
  cl_float kappa; /* before the host's factor for the diffusion's settings */
  cl_float sigma; /* the noise's standard deviation */
  cl_float doubt; /* how likely the frame hides some of its noise, 0 to 1 */
  cl_float jpeg; /* how surely it has been through JPEG, 0 to 1 */
} GpuNoise;

/* The temporal average */

enum {
  GPU_APRON = 24, /* columns at each end of a padded row */
  GPU_MOTION_CELL = 16, /* pixels between two nodes of a motion field */
  GPU_INHERIT_MOTION = -1, /* for a reach: take the coarser level's vectors */
  GPU_FINER_REACH = 1, /* on the levels between the finest and the coarsest */
  GPU_TILED_SLICE_ROWS = 8, /* that move at once; on a CPU, a cell's */
  GPU_TILED_SHRUNK_COLUMNS = 2, /* so that neighbours load adjacent vectors */
  GPU_RUN_ROWS = 4, /* that share their gain and kappa */
  GPU_STRETCH_VECTORS = 32, /* side by side, for a CPU's work-item */
  GPU_COUNT_STEPS = 3, /* of a byte, in one frame of a sample's count */
  GPU_STRENGTH_STEPS = 32, /* of a byte, in the whole of kappa */
  GPU_BANDS = 8, /* of brightness */
  GPU_CPU_TALLIES = 8, /* of GpuChangeCounts; see tallies.cl */
  GPU_CHANGE_BINS = 48,
  GPU_CALM_BINS = 12, /* the first of them, up to half of sigma's variance */
  GPU_LENS_ZONES = 5,
  GPU_SHOT_OCTAVES = 9, /* of brightness */
  GPU_CREW_COLUMNS = GPU_MOTION_CELL,
  GPU_CHANGE_BLOCK_WIDTH = GPU_CREW_COLUMNS,
  GPU_CHANGE_BLOCK_HEIGHT = 8,
};

/* A level of the pyramids, and where its motion field begins. */
typedef struct {
  GpuPadded shape;
  cl_int first_node;
} GpuLevel;

/* A node's motion, and the inverse of its covariance. */
typedef struct {
  cl_float x;
  cl_float y;
  cl_float xx;
  cl_float xy;
  cl_float yy;
} GpuMatch;

/* The settings for one component of one field. */
typedef struct {
  cl_float sigma;
  cl_int noise_index; /* into the measured noises, or -1 for the sigma above */
  cl_int verdict_index;
  cl_int guide_index; /* the verdict whose cuts count for this one too */
  cl_int fresh; /* there is no past */
  cl_float frames; /* the most that the past may be worth */
  /* A longer average needs rarer false alarms, so this raises the limits. */
  cl_float patience;
  cl_int iterations; /* of diffusion, for a frame with no past */
  cl_float decline; /* kappa goes with this power of the iterations */
  GpuRange valid;
} GpuAveraging;

/* See clipping.cl. */
typedef struct {
  cl_float reach; /* of the clipped samples, from the end of the range */
  cl_float shift; /* how far outwards they are moved */
  cl_float gap; /* see close_gaps () */
} GpuClippedEnd;

typedef struct {
  GpuClippedEnd black;
  GpuClippedEnd white;
} GpuClipping;

/* The blocks whose changes are measured: every step-th, across and down. */
typedef struct {
  cl_int step;
  cl_int columns;
  cl_int rows;
} GpuMeasuredGrid;

/* The mean change of one of them. All is 0 if it has nothing to tell. */
typedef struct {
  cl_float rise;
  cl_float weight; /* one over the noise of the rise, where sigma is 1 */
  cl_float level; /* of the past */
  cl_int band;
  cl_float blur; /* of the past; see measure_blur () */
} GpuBlockRise;

/* Its changes around that mean; see mosquitoes.cl. Apart, since a GPU's loads
 * of a larger record would be scattered. */
typedef struct {
  cl_float excess; /* their variance, over that of the noise */
  cl_int is_solid;
} GpuBlockGrain;

/* What a row of them has in common; see stripes.cl. */
typedef struct {
  cl_float stripe; /* a gain, beyond the whole picture's */
  cl_float noise; /* what is left, in the blocks' standard deviations */
} GpuRowRise;

/* What holds around one of them. */
typedef struct {
  /* How the past has fallen behind, each from 0 to 1. */
  cl_float shading;
  cl_float detail;
  cl_float noise_gain; /* of the variance; see mosquitoes.cl */
} GpuLag;

/* The measured blocks of one band of brightness; see bands.cl. */
typedef struct {
  cl_int changed; /* as a whole, which noise does not do */
  cl_int relit; /* their votes; see vote_on_light () */
  cl_int steady; /* the others, and of those: */
  cl_int bare; /* whose detail is all new, as noise is */
  cl_int solid; /* whose detail was there before */
  cl_int bins[GPU_CHANGE_BINS]; /* by their variance */
  cl_int calm; /* in the first GPU_CALM_BINS */
  cl_int inert[GPU_CALM_BINS]; /* those of each bin for which is_inert () */
  /* Sums over them, in whole numbers, which add up the same in any order. */
  cl_int rise; /* the mean change, in sigmas */
  cl_int fineness; /* 1 if neighbours' changes are unrelated, 1/4 if the same */
  cl_int gain; /* the weight that the past leaves to a new frame */
  /* A block's stir is its rise over half its noise, limited to -1..1. These
   * sums are over all blocks, steady or not. */
  cl_int stir;
  cl_int square_stir;
} GpuBandCounts;

/* The measured blocks of a part of the frame; see lens.cl. */
typedef struct {
  cl_int blocks;
  cl_int inverse_variances; /* a sum */
} GpuLensZone;

/* The measured blocks of an octave of brightness; see shot.cl. */
typedef struct {
  cl_int blocks;
  /* Sums, like those of GpuBandCounts. */
  cl_int height;
  cl_int strength; /* the logarithm of the variance */
  cl_int square_strength;
  cl_int fine_change;
} GpuOctaveCounts;

typedef struct {
  GpuOctaveCounts octaves[GPU_SHOT_OCTAVES];
  cl_int darkness; /* of the darkest block, from the top of the range */
} GpuShotCounts;

/* Where the blocks of some kind lie; see scatter.cl. */
typedef struct {
  cl_int blocks;
  cl_uint places; /* a bit for each part of the picture that has any */
} GpuScatter;

/* The bare blocks of all bands, steady or not; see patches.cl. */
typedef struct {
  GpuScatter scatter;
  cl_int bins[GPU_CHANGE_BINS]; /* by their variance */
  cl_int excess_bins[GPU_CHANGE_BINS]; /* by Block.excess */
  GpuScatter flares;
} GpuPatchCounts;

/* See smears.cl. */
typedef struct {
  GpuScatter scatter;
  cl_int bins[GPU_CHANGE_BINS]; /* by their variance */
  cl_int strong; /* blocks of any kind that changed too much for a smear */
} GpuSmearCounts;

/* See specks.cl. */
typedef struct {
  cl_int blocks;
  cl_int skewness; /* a sum, like those of GpuBandCounts */
} GpuSpeckCounts;

/* Sums, like those of GpuBandCounts; see count_depths (). */
typedef struct {
  cl_int share;
  cl_int depth;
  cl_int noise;
} GpuDepthCounts;

typedef struct {
  GpuBandCounts bands[GPU_BANDS];
  GpuPatchCounts patches;
  GpuSmearCounts smears;
  GpuSpeckCounts specks;
  GpuDepthCounts depths[2]; /* beyond black, and beyond white */
  GpuLensZone zones[GPU_LENS_ZONES];
  GpuShotCounts shot;
  cl_int brightest; /* the mean of a block, at 16 bits */
} GpuChangeCounts;

/* See curve.cl. */
typedef struct {
  cl_float band_width;
  cl_float base;
  cl_float bends[GPU_BANDS];
} GpuNoiseCurve;

/* A line of variance over brightness; see shot.cl. */
typedef struct {
  cl_float trust; /* 0 to 1 */
  cl_float dark; /* the level at which it begins */
  cl_float floor; /* the variance there */
  cl_float slope;
  cl_float pattern; /* the variance of what stays the same at the dark level */
} GpuShotNoise;

/* See light.cl. */
typedef struct {
  cl_float offset;
  cl_float gain;
} GpuLight;

/* The noise that a frame hands on to the next; see noise_history.cl. */
typedef struct {
  cl_float kappa;
  cl_float sigma;
  cl_float patchiness; /* how surely the frame's noise lay in patches, 0 to 1 */
  cl_float recent_bare; /* the bare share of a codec's last burst, fading */
} GpuHeldNoise;

/* What the changes since the past have shown. */
typedef struct {
  cl_int cut;
  /* See repeats.cl. */
  cl_int is_repeat;
  cl_int repeats; /* in a row, before this frame */
  cl_uint hash;
  cl_uint last_hash;
  /* Of Overview in readings.cl, for the next frame to compare with. */
  cl_float changed;
  cl_float unrest;
  cl_float solid;
  /* See noise_history.cl. */
  GpuHeldNoise held;
  cl_float past_noise;
  cl_float past_value;
  cl_float sigma;
  cl_int unused_bits; /* see get_used_range () */
  GpuNoiseCurve curve; /* relative to sigma, the lens and shot noise */
  cl_float lens_slope; /* see lens.cl */
  /* See shot.cl. */
  GpuShotNoise shot;
  GpuShotNoise next_shot;
  cl_float darkest;
  cl_float sum_weight; /* see get_surprise () */
  cl_float rise_weights[GPU_BANDS]; /* see weigh_rise () */
  cl_float fixed_noise; /* the part of sigma that is the same in every frame */
  cl_int iterations; /* of diffusion */
  cl_float kappa_factor;
  GpuLight light;
  GpuLight exposure; /* the part of it that exposure.cl found */
  GpuClipping clipping;
  GpuClipping next_clipping;
} GpuVerdict;

#endif
