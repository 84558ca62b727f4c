/* The hull builder's checks, in 2D. */
#include "hull_checks.h"
