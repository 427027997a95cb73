/* The arithmetic of one iteration of diffusion.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "holes.cl"

/* Kappa and delta-t, in the form that needs the least arithmetic a pixel. */
typedef struct {
  float kappa;
  float rate; /* delta-t, times the factor that conductions leave out */
} Conductance;

INLINE Conductance
get_conductance (float kappa, float delta_t)
{
  float limited = clamp (kappa, GPU_MIN_KAPPA, GPU_MAX_KAPPA);

  if (CONDUCTION == GPU_CONDUCTION_QUADRATIC)
    return (
        Conductance){ limited, delta_t * (AVERAGED ? 1 : limited * limited) };
  if (CONDUCTION == GPU_CONDUCTION_TUKEY)
    return (Conductance){ limited, 0.5f * delta_t };
  return (Conductance){ limited, delta_t };
}

/* Kappa as the conduction uses it: its square, or the factor on a square
 * difference. */
INLINE float_n
get_kappa_term (float_n kappa)
{
  if (CONDUCTION == GPU_CONDUCTION_QUADRATIC)
    return kappa * kappa;
  if (CONDUCTION == GPU_CONDUCTION_EXPONENTIAL)
    return M_LOG2E_F / (kappa * kappa);
  return 0.5f / (kappa * kappa);
}

/* A flux is what flows between two neighbours. These four lie within a square
 * of 2 x 2 pixels; each is computed once, for both of its ends. */
enum {
  EAST, /* into the top left pixel, from the top right one */
  SOUTH, /* into the top left pixel, from the bottom left one */
  FALLING, /* into the top left pixel, from the bottom right one */
  RISING, /* into the top right pixel, from the bottom left one */
};

/* A value for each of the four. */
typedef struct {
  float_n to[4];
} Ways;

enum {
  WAYS = NEIGHBORS / 2
};

#if IS_NVIDIA
/* Turns d into 2 ^ -(d x d x kappa_term). */
INLINE void
apply_gaussian (float_n *d, float_n kappa_term)
{
#pragma unroll
  for (int i = 0; i < WAYS; i++) {
    float_n exponent = -d[i] * d[i] * kappa_term;
    float lanes[LANES];

    SPLIT (lanes, 0, exponent);
#pragma unroll
    for (int lane = 0; lane < LANES; lane++)
      __asm__("ex2.approx.ftz.f32 %0, %0;" : "+f"(lanes[lane]));
    d[i] = (float_n) (JOIN (lanes, 0));
  }
}
#else
/* Turns d into 2 ^ -(d x d x kappa_term), within 3e-7, at a fraction of the
 * cost of PoCL's exp. Each step is taken for all fluxes before the next, so
 * that a CPU has independent work at hand. */
INLINE void
apply_gaussian (float_n *d, float_n kappa_term)
{
  const float terms[] = { 0.00967152039f, 0.0555073377f, 0.24022242f,
    0.693146978f, 1 };
  /* Adding this rounds to a whole number, and leaves it in the lowest bits. */
  const float rounder = 0x1.8p23f;
  float_n limit = 60 / kappa_term, whole[4], part[4], power[4];

#pragma unroll
  for (int i = 0; i < WAYS; i++) {
    float_n square = LESSER (d[i] * d[i], limit);

    whole[i] = round_to_float (rounder - square * kappa_term);
    part[i] = (rounder - whole[i]) - square * kappa_term;
    power[i] = 0.00132647461f;
  }
#pragma unroll
  for (int term = 0; term < 5; term++)
#pragma unroll
    for (int i = 0; i < WAYS; i++)
      power[i] = power[i] * part[i] + terms[term];
#pragma unroll
  for (int i = 0; i < WAYS; i++)
    d[i] = AS (float, AS (uint, power[i]) + (AS (uint, whole[i]) << 23));
}
#endif

INLINE Ways
get_differences (
    float_n here, float_n right, float_n below, float_n below_right)
{
  Ways d;

  d.to[EAST] = fill_holes (right - here, 0);
  d.to[SOUTH] = fill_holes (below - here, 0);
  d.to[FALLING] = fill_holes (below_right - here, 0);
  d.to[RISING] = fill_holes (below - right, 0);
  return d;
}

/* The conduction c (d) of each difference, up to a constant factor. */
INLINE Ways
get_conductions (Ways d, float_n kappa_term)
{
  Ways c = d;

  if (CONDUCTION == GPU_CONDUCTION_EXPONENTIAL)
    apply_gaussian (c.to, kappa_term);
#pragma unroll
  for (int i = 0; i < WAYS; i++) {
    if (CONDUCTION == GPU_CONDUCTION_QUADRATIC) {
      c.to[i] = divide (
          AVERAGED ? kappa_term : (float_n) 1, d.to[i] * d.to[i] + kappa_term);
    } else if (CONDUCTION == GPU_CONDUCTION_TUKEY) {
      float_n room = 1 - d.to[i] * d.to[i] * kappa_term;

      room = GREATER (room, (float_n) 0);
      c.to[i] = room * room;
    }
  }
  return c;
}

#if HAS_AVX2 && !HAS_AVX512
/* LLVM takes two instructions for this on floats, and sees through a cast. */
INLINE float8
shift_in_half (float8 before, float8 v)
{
  float8 shifted =
      __builtin_shufflevector (before, v, 4, 5, 6, 7, 8, 9, 10, 11);

  __asm__("vpalignr $12, %0, %1, %0" : "+x"(shifted) : "x"(v));
  return shifted;
}
#endif

/* The left neighbour of each lane of v. before is the vector to its left. */
INLINE float_n
shift_in (float_n before, float_n v)
{
#if HAS_AVX2 && !HAS_AVX512
  return (
      float_n) (shift_in_half (before.hi, v.lo), shift_in_half (v.lo, v.hi));
#else
  float lanes[2 * LANES];

  SPLIT (lanes, 0, before);
  SPLIT (lanes, LANES, v);
  return (float_n) (JOIN (lanes, LANES - 1));
#endif
}
