/* The input's range, and the unit of thresholds that are stated for 8 bits.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* sample_max () of the input, for code that has no surface at hand. */
#define PEAK ((1 << IN_DEPTH) - 1)
/* One level of an 8-bit sample, in levels of the input. */
#define BYTE_LEVEL ((1 << IN_DEPTH) / 256.0f)
