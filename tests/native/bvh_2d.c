#include "bvh_checks.h"
