/* The few ways in which the surfaces of one program hold their samples.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Cells are read and written only on surfaces of the packings IN and OUT, which
 * build options fix, and OWN, which a program may define before it includes
 * this. A surface of BYTES has only its address taken. */

#include "lanes.cl"

#define IN ((GpuPacking){ IN_PITCH, IN_DEPTH, IN_BIG_ENDIAN, IN_RGB })
#define OUT ((GpuPacking){ OUT_PITCH, OUT_DEPTH, OUT_BIG_ENDIAN, OUT_RGB })
#define BYTES ((GpuPacking){ 1, 8, false, false })

#if defined(IN_PITCH) && defined(OUT_PITCH)
#define FRAME_PACKINGS IN, OUT
#elif defined(IN_PITCH)
#define FRAME_PACKINGS IN, IN
#elif defined(OUT_PITCH)
#define FRAME_PACKINGS OUT, OUT
#else
#define FRAME_PACKINGS BYTES, BYTES
#endif

INLINE int
one_of (int value, int first, int second, int third)
{
  return value == third ? third : value == second ? second : first;
}

/* Changes nothing, but tells the compiler what a packing can be. It would
 * otherwise optimise the code of every format again in each caller, up to the
 * kernel, which takes half of its time. */
INLINE GpuPacking
narrow_down (GpuPacking packing)
{
  const GpuPacking frames[] = { FRAME_PACKINGS };
  GpuPacking a = frames[0], b = frames[1];
#ifdef OWN
  GpuPacking c = OWN;
#else
  GpuPacking c = b;
#endif

  return (GpuPacking){ one_of (packing.pitch, a.pitch, b.pitch, c.pitch),
    one_of (packing.depth, a.depth, b.depth, c.depth),
    one_of (packing.big_endian, a.big_endian, b.big_endian, c.big_endian),
    one_of (packing.rgb, a.rgb, b.rgb, c.rgb) };
}

/* Rusticl inlines before it optimises, and would take six times as long. On a
 * GPU it costs registers. */
#if defined(__OPTIMIZE__) && (defined(__x86_64__) || defined(__aarch64__))
#define PACKING_OF(surface) narrow_down ((surface).packing)
#define PITCH_OF(cells) narrow_down ((GpuPacking){ (cells).pitch }).pitch
#else
#define PACKING_OF(surface) (surface).packing
#define PITCH_OF(cells) (cells).pitch
#endif
