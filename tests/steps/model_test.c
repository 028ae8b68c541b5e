/**
 * @file
 * The `model` track with a true Hadamard matrix, and at the lengths that its steps refuse.
 */
#include "../../day20_fused/model/model.h"
#include "fwt.h"
#include "host/memory.h"
#include "support/device_array.h"
#include "support/steps.h"
#include "verify/random.h"
#include "verify/scalars.h"
#include "verify/track.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

/** Sums of small integers are exact in float32, so both round the same numbers to bfloat16. */
static void assert_equals_library(size_t length)
{
    const size_t order = fwt_hadamard_order(length), bytes = length * sizeof(uint16_t);
    uint16_t *matrix = allocate(order * order, sizeof *matrix), *x = allocate(length, sizeof *x);
    uint16_t *wanted = allocate(length, sizeof *wanted), *came = allocate(length, sizeof *came);
    fwt_options options = FWT_DEFAULT_OPTIONS;

    random_fill(&(recipe){BFLOAT16, .seed = length, .gap = 1}, x, length);
    cr_assert_eq(fwt_hadamard_matrix(order, options.family, FWT_BFLOAT16, matrix), FWT_SUCCESS);

    void *a = to_device(matrix, order * order * sizeof *matrix), *y = to_device(came, bytes);
    void *vector = to_device(x, bytes);
    const model_step *details = step_named("day20/model/02")->details;

    details->run((model_job){vector, y, a, order, length, .batch = 1, .scale = 1});
    from_device(came, y, bytes);
    options.type = FWT_BFLOAT16;
    options.order = order;
    cr_assert_eq(fwt_transform(vector, vector, length, 1, &options), FWT_SUCCESS);
    from_device(wanted, vector, bytes);
    for (size_t i = 0; i < length; i++)
        cr_assert_eq(scalar_get(BFLOAT16, came, i), scalar_get(BFLOAT16, wanted, i),
                     "element %zu of %zu", i, length);
    CUDA_CHECK(cudaFree(a));
    free(matrix), free(x), free(wanted), free(came);
}

Test(model, wgmma_with_a_built_in_matrix_gives_what_the_library_gives)
{
    static const size_t lengths[] = {3584, 5120, 11008, 13824, 14336, 18944, 28672};

    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        assert_equals_library(lengths[i]);
}

static const char *refusal_of(const char *id, size_t length)
{
    const step *s = step_named(id);

    return or_empty(s->track->describe(s, (shape){{1, length}, 1, .type = BFLOAT16}).refusal);
}

Test(model, a_length_is_refused_with_its_reason)
{
    cr_assert_not_null(strstr(refusal_of("day20/model/01", 13696), "K is a multiple of 4 up to"));
    cr_assert_not_null(strstr(refusal_of("day20/model/01", 0), "the length must"));
    cr_assert_str_empty(refusal_of("day20/model/01", 2880));
    cr_assert_not_null(strstr(refusal_of("day20/model/02", 2880), "at least 64 elements"));
    cr_assert_not_null(strstr(refusal_of("day20/model/02", 180 * 64), "registers hold up to"));
}
