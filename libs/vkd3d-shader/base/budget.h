/* A bound on the work that one input may cause. A short shader can ask for any amount of inlining, unrolling or
 * joining, so whatever multiplies its input is charged here, and the one who charges refuses it in its own words. */
#ifndef VKD3D_BASE_BUDGET_H
#define VKD3D_BASE_BUDGET_H

#include "vkd3d-common/common.h"

struct work_budget
{
    uint64_t spent, limit;
};

/* Returns false once the limit is passed. */
static inline bool budget_spend(struct work_budget *budget, uint64_t work)
{
    budget->spent += work;
    return LIKELY(budget->spent <= budget->limit);
}

#endif
