/* The reference for gpuminpick's centres.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "reference.h"

typedef struct {
  gdouble x, y;
} Center;

Center reference_center (const Settings *settings, Plane values, Pick pick);
