#include "row_call.h"

#include "host/memory.h"
#include "host/text.h"
#include "quantized_reference.h"
#include "row_queue.h"
#include "scale_layout_reference.h"
#include "support/device_array.h"
#include "verify/fwt_reference.h"
#include "verify/random.h"
#include "verify/scalars.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNTOUCHED = 0x55 };

/** On the host and on the device, and allocated to the byte, so that a sanitizer sees overruns. */
typedef struct {
    element_type type;
    size_t shift_bytes, bytes;
    char *host, *device;
} array;

static double at(const array *a, size_t i)
{
    return a->host != NULL ? scalar_get(a->type, a->host + a->shift_bytes, i) : 1;
}

static void *pointer_to(const array *a)
{
    return a->device != NULL ? a->device + a->shift_bytes : NULL;
}

static array blank(element_type type, size_t shift_bytes, size_t bytes)
{
    array a = {type, shift_bytes, shift_bytes + bytes, allocate(shift_bytes + bytes, 1)};

    memset(a.host, UNTOUCHED, a.bytes);
    a.device = to_device(a.host, a.bytes);
    return a;
}

static void upload(const array *a)
{
    CUDA_CHECK(cudaMemcpy(a->device, a->host, a->bytes, cudaMemcpyHostToDevice));
}

static void download(const array *a)
{
    CUDA_CHECK(cudaMemcpy(a->host, a->device, a->bytes, cudaMemcpyDeviceToHost));
}

/** Small integers are -1, 0 and 1, or only signs. */
static array drawn(const row_call *c, element_type type, size_t count, bool only_signs)
{
    static uint64_t seed;
    const size_t bytes = facts_of(type).scalar_bytes;
    array a = {type, c->shift * bytes, (c->shift + count) * bytes,
               allocate(c->shift + count, bytes)};

    seed++;
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = random_bits(seed, i);
        const double whole = only_signs ? 2.0 * (double)(bits % 2) - 1 : (double)(bits % 3) - 1;

        scalar_set(type, a.host + a.shift_bytes, i,
                   c->is_random ? (double)(int64_t)bits * 0x1p-63 : whole);
    }
    a.device = to_device(a.host, a.bytes);
    return a;
}

typedef struct {
    row_call call;
    array x, matrix, pre, post, tensor_scale;
    size_t order, block;
} problem_at_hand;

static size_t count_of_factors(const row_call *c, size_t given)
{
    return given > 0 ? given : c->length;
}

/** One block of a vector, whose elements lie `inner` apart from `first` on. */
static void transform_block(const problem_at_hand *p, size_t first, size_t start, double *y)
{
    const fwt_options *o = &p->call.options;
    const size_t length = p->call.length, part = p->block / p->order;
    long double *parts = allocate(p->block, sizeof *parts);

    for (size_t i = start; i < start + p->block && i < length; i++)
        parts[i - start] = at(&p->pre, i % count_of_factors(&p->call, o->pre_length)) *
                           at(&p->x, first + i * o->inner);
    for (size_t k = 0; k < p->order; k++)
        fwt_reference(parts + k * part, part);
    for (size_t row = 0; row < p->order; row++) {
        for (size_t k = 0; k < p->order; k++) {
            const double a = at(&p->matrix, o->transpose ? k * p->order + row : row * p->order + k);

            for (size_t j = 0; j < part && start + row * part + j < length; j++)
                y[start + row * part + j] += a * (double)parts[k * part + j];
        }
    }
    free(parts);
}

/** Vector after vector, with no gaps. */
static double *reference_for(const problem_at_hand *p)
{
    const row_call *c = &p->call;
    const fwt_options *o = &c->options;
    double *y = allocate(c->batch * o->inner * c->length, sizeof *y);

    for (size_t vector = 0; vector < c->batch * o->inner; vector++) {
        double *mine = y + vector * c->length;

        for (size_t start = 0; start < c->length; start += p->block)
            transform_block(p, vector / o->inner * o->input_stride + vector % o->inner, start,
                            mine);
        for (size_t i = 0; i < c->length; i++)
            mine[i] *= o->scale * at(&p->post, i % count_of_factors(c, o->post_length));
    }
    return y;
}

static const char *describe(const row_call *c)
{
    const fwt_options *o = &c->options;

    return format(
        "%s, %zu x %zu x %zu, order %zu, block %zu, pre %d, post %d, output %d, format %d, "
        "group %zu, layout %d, shift %zu",
        facts_of(c->type).name, c->batch, c->length, o->inner, o->order, o->block, o->pre != NULL,
        o->post != NULL, o->output_type, c->quantizes ? (int)c->format : -1, o->group,
        o->scale_layout, c->shift);
}

static void call_library(const row_call *c, const void *x, void *y, void *scales)
{
    request r;

    if (c->card == NULL) {
        cr_assert_eq(c->quantizes
                         ? fwt_quantize(x, y, scales, c->length, c->batch, c->format, &c->options)
                         : fwt_transform(x, y, c->length, c->batch, &c->options),
                     FWT_SUCCESS, "%s", describe(c));
        return;
    }
    cr_assert_eq(c->quantizes ? fwt_check_quantize(x, y, scales, c->length, c->batch, c->format,
                                                   &c->options, &r)
                              : fwt_check(x, y, c->length, c->batch, &c->options, &r),
                 FWT_SUCCESS);
    cr_assert(r.is_for_rows && fwt_rows_fit(&r, c->card));
    CUDA_CHECK(fwt_queue_rows(&r, c->card));
}

/** The place of a vector's element in the output. */
static size_t output_index(const row_call *c, size_t vector, size_t i)
{
    const fwt_options *o = &c->options;

    if (o->inner_first)
        return vector * o->output_stride + i;
    return vector / o->inner * o->output_stride + i * o->inner + vector % o->inner;
}

/** Puts the right values into `wanted`, and returns the output's relative distance from them. */
static double expect_floats(const row_call *c, const double *y, const array *got, char *wanted)
{
    const size_t bytes = facts_of(got->type).scalar_bytes;
    double error = 0, size = 0;

    for (size_t i = 0; i < c->batch * c->options.inner * c->length; i++) {
        const size_t place = output_index(c, i / c->length, i % c->length);

        if (!isfinite(y[i])) { // The order of the sums decides between an infinity and a NaN.
            cr_assert(!isfinite(at(got, place)), "result %zu is finite", i);
            memcpy(wanted + place * bytes, got->host + got->shift_bytes + place * bytes, bytes);
            continue;
        }
        error += pow(at(got, place) - y[i], 2);
        size += y[i] * y[i];
        scalar_set(got->type, wanted, place,
                   c->is_random || at(got, place) == y[i] ? at(got, place) : y[i]);
    }
    return sqrt(error / (size + 1e-300));
}

static scale_array scales_of(const row_call *c)
{
    return (scale_array){c->options.scale_layout, c->batch * c->options.inner,
                         c->length / c->options.group};
}

static array blank_scales(const row_call *c)
{
    const bool has_bytes = c->format == FWT_FORMAT_MXFP4 || c->format == FWT_FORMAT_NVFP4;

    return blank(FLOAT32, 0, places_in(scales_of(c)) * (has_bytes ? 1 : sizeof(float)));
}

/** Checks NVFP4's tensor scale, which the library must write, or else leave as it was given. */
static quantizer expect_tensor_scale(const problem_at_hand *p, const double *y)
{
    const row_call *c = &p->call;
    quantizer q = {c->format, &c->options, c->tensor_scale};

    if (p->tensor_scale.host == NULL)
        return q;
    if (!c->options.tensor_scale_is_given)
        q.tensor_scale = scale_of_tensor(y, c->batch * c->options.inner * c->length);
    download(&p->tensor_scale);
    cr_assert_arr_eq(p->tensor_scale.host, &q.tensor_scale, sizeof(float),
                     "the tensor's scale is %a, not %a, in %s", at(&p->tensor_scale, 0),
                     q.tensor_scale, describe(c));
    return q;
}

/** Checks every scale, and puts the right values into `wanted`. */
static void expect_quantized(const problem_at_hand *p, const double *y, const array *got,
                             char *wanted, const array *scales)
{
    const row_call *c = &p->call;
    const quantizer q = expect_tensor_scale(p, y);
    const scale_array shape = scales_of(c);
    const size_t group = c->options.group;

    download(scales);
    for (size_t place = 0; place < places_in(shape); place++) {
        const scale_owner owner = owner_of_place(shape, place);

        if (owner.vector >= shape.vectors || owner.group >= shape.groups) {
            if (scales->host[place] != 0)
                cr_assert_fail("the padding at %zu is not 0 in %s", place, describe(c));
            continue;
        }

        const double *results = y + owner.vector * c->length + owner.group * group;
        const double scale = scale_of_group(&q, results, group);
        const double stored = stored_scale(c->format, scales->host, place);
        if (stored != scale && !(isnan(stored) && isnan(scale)))
            cr_assert_fail("the scale at %zu is %a, not %a, in %s", place, stored, scale,
                           describe(c));
        for (size_t i = 0; i < group; i++)
            put_quantized(&q, wanted, got->host + got->shift_bytes,
                          output_index(c, owner.vector, owner.group * group + i), results[i],
                          scale);
    }
}

static element_type output_type_of(const row_call *c)
{
    const element_type types[] = {c->type, FLOAT32, FLOAT16, BFLOAT16};

    return types[c->options.output_type];
}

static array input_of(const row_call *c)
{
    const fwt_options *o = &c->options;
    const size_t count = (c->batch - 1) * o->input_stride + c->length * o->inner;
    const array x = drawn(c, c->type, count, false);
    char *elements = x.host + x.shift_bytes;

    for (size_t i = 0; i < count && c->input != NULL; i++)
        scalar_set(c->type, elements, i, c->input[i]);
    if (c->has_infinity) {
        const size_t first = o->inner > 1 ? 1 : o->input_stride;

        scalar_set(c->type, elements, first, INFINITY);
        scalar_set(c->type, elements, first + (c->length - 1) * o->inner, -INFINITY);
    }
    upload(&x);
    return x;
}

/** A built-in matrix is on the host only, for the reference. */
static array matrix_of(const row_call *c)
{
    const fwt_options *o = &c->options;

    if (!c->has_built_in_matrix)
        return drawn(c, c->type, o->order * o->order, true);

    const array h = {FLOAT32, .host = allocate(o->order * o->order, sizeof(float))};
    cr_assert_eq(fwt_hadamard_matrix(o->order, o->family, FWT_FLOAT32, h.host), FWT_SUCCESS);
    return h;
}

static array tensor_scale_of(const row_call *c)
{
    const array t = blank(FLOAT32, 0, sizeof(float));

    if (c->options.tensor_scale_is_given) {
        memcpy(t.host, &c->tensor_scale, sizeof(float));
        upload(&t);
    }
    return t;
}

static problem_at_hand set_up(row_call c)
{
    fwt_options *o = &c.options;
    const element_type factors = o->float32_multipliers ? FLOAT32 : c.type;
    problem_at_hand p = {.order = o->order > 0 ? o->order : 1};

    o->struct_size = sizeof *o;
    o->type = (fwt_type)c.type;
    o->scale = o->scale != 0 ? o->scale : facts_of(c.type).is_integer ? 1 : -0.25;
    o->inner += o->inner == 0;
    o->input_stride += c.length * o->inner;
    o->output_stride = c.in_place ? o->input_stride
                                  : o->output_stride + c.length * (o->inner_first ? 1 : o->inner);
    for (p.block = p.order; p.block < (o->block > 0 ? o->block : c.length);)
        p.block *= 2;
    p.x = input_of(&c);
    if (o->order > 0)
        p.matrix = matrix_of(&c);
    if (o->pre != NULL)
        p.pre = drawn(&c, factors, count_of_factors(&c, o->pre_length), true);
    if (c.has_infinite_factor) {
        scalar_set(factors, p.pre.host + p.pre.shift_bytes, p.block, INFINITY);
        CUDA_CHECK(cudaMemcpy(p.pre.device, p.pre.host, p.pre.bytes, cudaMemcpyHostToDevice));
    }
    if (o->post != NULL)
        p.post = drawn(&c, factors, count_of_factors(&c, o->post_length), true);
    if (c.quantizes && c.format == FWT_FORMAT_NVFP4)
        p.tensor_scale = tensor_scale_of(&c);
    o->tensor_scale = pointer_to(&p.tensor_scale);
    o->matrix = pointer_to(&p.matrix);
    o->pre = pointer_to(&p.pre);
    o->post = pointer_to(&p.post);
    p.call = c;
    return p;
}

/** Whether whole blocks and whole groups fit the card's shared memory as float32, with room to
 * spare. */
static bool fits_one_pass(const row_call *c)
{
    const size_t block = c->options.block > 0 ? c->options.block : c->length,
                 group = c->options.group;
    size_t span = block;
    int bytes;

    while (group == c->length ? span < group : group > 0 && span % group != 0)
        span += block;
    CUDA_CHECK(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
    return sizeof(float) * span < (size_t)bytes;
}

void assert_rows(row_call given)
{
    // A small card cannot quantise the longest rows, and rounds their 16-bit results twice.
    if (!fits_one_pass(&given) && given.quantizes)
        return;
    given.is_random |= !fits_one_pass(&given) && output_type_of(&given) != FLOAT32;

    const problem_at_hand p = set_up(given);
    const row_call *c = &p.call;
    const size_t vectors = c->batch * c->options.inner;
    const size_t bits =
        c->quantizes ? bits_of(ROW_FP8 + c->format) : 8 * facts_of(output_type_of(c)).scalar_bytes;
    double *y = reference_for(&p);
    const array out = c->in_place
                          ? p.x
                          : blank(output_type_of(c), c->shift * ((bits + 7) / 8),
                                  (output_index(c, vectors - 1, c->length - 1) + 1) * bits / 8);
    const array scales = c->quantizes ? blank_scales(c) : (array){0};
    char *wanted = memcpy(allocate(out.bytes, 1), out.host, out.bytes);

    call_library(c, pointer_to(&p.x), pointer_to(&out), scales.device);
    download(&out);
    if (scales.host != NULL) {
        expect_quantized(&p, y, &out, wanted + out.shift_bytes, &scales);
    } else {
        const int digits =
            facts_of(facts_of(c->type).digits < facts_of(out.type).digits ? c->type : out.type)
                .digits;
        const double error = expect_floats(c, y, &out, wanted + out.shift_bytes);

        cr_assert(!c->is_random || error < fmax(ldexp(2, -digits), 1e-6), "error %g in %s", error,
                  describe(c));
    }
    cr_assert_arr_eq(out.host, wanted, out.bytes, "%s", describe(c));

    const array all[] = {
        p.x, p.matrix, p.pre, p.post, p.tensor_scale, scales, c->in_place ? (array){0} : out};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        free(all[i].host);
        CUDA_CHECK(cudaFree(all[i].device));
    }
    free(wanted);
    free(y);
}
