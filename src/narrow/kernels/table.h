/* Which kernel takes which two kinds of body. */
#pragma once

#include "narrow/batch.h"

/* Null if they have none. */
fc_kernel *fc_kernel_for(fc_kind lower, fc_kind higher);
