#include "verify/random.h"

#include "verify/parallel.h"
#include "verify/scalars.h"

void random_fill(const recipe *r, void *scalars, size_t count)
{
#pragma omp parallel for if (count >= WORTH_THREADS)
    for (size_t i = 0; i < count; i++)
        scalar_set(r->type, scalars, i, random_value(r, i));
}
