/* The parts of flatcollide.h, which includes this once for each dimension. In each part the types
 * that both dimensions share stand inside an include guard, and the functions after it. */
#include "world.h"

#include "bodies.h"
#include "shapes.h"

#include "broad_phase.h"
#include "clusters.h"
#include "contacts.h"
#include "filters.h"
#include "level_shapes.h"
#include "queries.h"

#include "characters.h"
#include "response.h"
#include "snapshots.h"

#include "inspect.h"
#include "threads.h"
