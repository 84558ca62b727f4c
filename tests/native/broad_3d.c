#include "broad_checks.h"
