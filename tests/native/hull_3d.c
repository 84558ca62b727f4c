/* The hull builder's checks, in 3D. */
#include "hull_checks.h"
