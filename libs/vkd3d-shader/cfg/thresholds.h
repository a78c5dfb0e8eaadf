/* Every number that chooses between two layouts. Both layouts always compute the same, so these trade only branches,
 * repeated work and depth. docs/structurizer.md shows the shapes. */
#ifndef VKD3D_CFG_THRESHOLDS_H
#define VKD3D_CFG_THRESHOLDS_H

/* widen_loops.c */

/* The most instructions and blocks of an exit that moves into its loop to spare a selector. A divergent wave may
 * repeat this much work in every iteration. */
#define VSIR_MAX_EXIT_SIZE 100u
/* Drivers turn a return inside a loop into a selection round the rest of the function, and those nest. Further
 * returns leave their loops first. */
#define VSIR_MAX_RETURNS_IN_LOOPS 12u

/* routing.c */

/* A scope costs one branch, and a second if a longer jump has to cross it. It must then spare this many guards. */
#define VSIR_GUARDS_WORTH_A_CROSSING 3u
/* A driver makes each scope a loop, and a jump is relayed through all that it leaves. Guards serve beyond these. */
#define VSIR_MAX_NESTED_SCOPES 6u
/* A deeper layout is flattened. lavapipe silently miscomputes beyond 80 nested selections, and adds some of its own. */
#define VSIR_TRUSTED_DEPTH 48u

/* flatten.c */

/* How deep a flattened layout may place a step. The rest of the trusted depth is for scopes. */
#define VSIR_FLAT_DEPTH 32u
/* The room that a loop needs for each level of loops inside it: a guard, and the loop. */
#define VSIR_DEPTH_PER_LOOP 2u
/* The room for its innermost body, so that a plain loop is lifted whole rather than flattened inside. */
#define VSIR_DEPTH_OF_BODY 4u

/* deep_loops.c */

/* In a nest of more loops than this, each with a selection round it, the flat depth is used up by those alone. */
#define VSIR_SHALLOW_NEST 16u

/* tidy.c */

/* A row of this many early exits is made flat. Shorter rows stay nested, which spares them a scope. */
#define VSIR_LONG_ROW 12u

_Static_assert(VSIR_FLAT_DEPTH + VSIR_MAX_NESTED_SCOPES <= VSIR_TRUSTED_DEPTH, "a flattened layout is trusted");
_Static_assert(VSIR_SHALLOW_NEST *VSIR_DEPTH_PER_LOOP <= VSIR_FLAT_DEPTH, "a shallow nest can be flattened");

#endif
