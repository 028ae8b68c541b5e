/**
 * @file
 * The `.npy` tool, from the outside.
 */
#include "host/memory.h"
#include "npy.h"
#include "step/backend.h"
#include "support/files.h"
#include "support/inputs.h"
#include "support/programs.h"
#include "verify/scalars.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(transform, .init = enter_scratch_folder, .fini = remove_scratch_folder);

#define TRANSFORM(...) \
    RUN(backend_is_simulated ? "fwt-transform_sim" : "fwt-transform", __VA_ARGS__)
#define VECTOR_OF(length) "{'descr': '<f4', 'fortran_order': False, 'shape': (" #length ",), }"

static const float example[8] = {1, 0, 1, 0, 0, 1, 1, 0}, answer[8] = {4, 2, 0, -2, 0, 2, 0, 2};

/** Valid until the next call. */
static const npy_array *load(const char *name, outcome of_the_run)
{
    static npy_array array;
    FILE *file = fopen(name, "rb");
    const char *error;

    cr_assert_eq(of_the_run.status, 0, "%s", of_the_run.output);
    free(array.values);
    cr_assert(npy_read_header(file, &array, &error), "%s", error);
    cr_assert_eq(ftell(file) % 64, 0);
    cr_assert(npy_read_values(file, &array, &error), "%s", error);
    fclose(file);
    return &array;
}

Test(transform, known_answer_in_every_format_version)
{
    for (int version = 1; version <= 3; version++) {
        write_npy("in.npy", version, VECTOR_OF(8), example, sizeof example);
        cr_assert_arr_eq(load("out.npy", TRANSFORM("in.npy", "out.npy"))->values, answer,
                         sizeof answer);
    }
}

Test(transform, every_type_in_both_byte_orders)
{
    static const char *const codes[TYPE_COUNT] = {"f4", "f8", "f2", NULL, "i4", "i8", "c8", "c16"};

    for (int turn = 0; turn < 2 * TYPE_COUNT; turn++) {
        const element_type type = turn / 2;
        const size_t parts = facts_of(type).scalars,
                     mirror = turn % 2 ? facts_of(type).scalar_bytes - 1 : 0;
        double scalars[16];
        char bytes[sizeof scalars];

        if (codes[type] == NULL) // NumPy has no bfloat16.
            continue;
        for (size_t i = 0; i < 8 * parts; i++)
            scalar_set(type, scalars, i, example[i / parts] * (i % parts == 0 ? 1 : -3));
        for (size_t i = 0; i < 8 * bytes_of(type); i++)
            bytes[i] = ((char *)scalars)[i ^ mirror];
        write_npy("in.npy", 1,
                  format("{'descr': '%c%s', 'fortran_order': False, 'shape': (8,)}", "<>"[turn % 2],
                         codes[type]),
                  bytes, 8 * bytes_of(type));

        const npy_array *out = load("out.npy", TRANSFORM("in.npy", "out.npy"));
        cr_assert_str_eq(out->header.type, format("<%s", codes[type]));
        for (size_t i = 0; i < 8 * parts; i++)
            cr_assert_eq(scalar_get(type, out->values, i),
                         answer[i / parts] * (i % parts == 0 ? 1 : -3));
    }
}

Test(transform, norms)
{
    write_npy("in.npy", 1, VECTOR_OF(8), example, sizeof example);
    cr_assert_eq(*(float *)load("a", TRANSFORM("in.npy", "a", "--norm", "none"))->values, 4);
    cr_assert_eq(*(float *)load("b", TRANSFORM("--norm=forward", "in.npy", "b"))->values, 0.5);
    cr_assert_float_eq(*(float *)load("c", TRANSFORM("in.npy", "c", "--norm", "ortho"))->values,
                       M_SQRT2, 2e-7);
}

Test(transform, every_axis_in_both_orders)
{
    enum { COUNT = 2 * 8 * 4 };
    static const size_t lengths[] = {2, 8, 4}, strides[2][3] = {{32, 4, 1}, {1, 2, 16}};
    float input[COUNT];

    random_integers(input, COUNT, 1, 7);
    for (int fortran = 0; fortran < 2; fortran++) {
        write_npy("in.npy", 1,
                  format("{'descr': '<f4', 'fortran_order': %s, 'shape': (2, 8, 4)}",
                         fortran ? "True" : "False"),
                  input, sizeof input);
        for (int axis = 0; axis < 3; axis++) {
            const char *number = format("%d", fortran ? axis - 3 : axis);
            const npy_array *out =
                load("out.npy", TRANSFORM("in.npy", "out.npy", "--axis", number));
            const size_t stride = strides[fortran][axis];

            cr_assert(out->header.fortran_order == fortran && out->header.rank == 3);
            cr_assert_arr_eq(out->header.shape, lengths, sizeof lengths);
            for (size_t at = 0; at < COUNT; at++) {
                const size_t i = at / stride % lengths[axis];
                float sum = 0;

                for (size_t j = 0; j < lengths[axis]; j++)
                    sum += (__builtin_parityl(i & j) ? -1.0F : 1.0F) * input[at + (j - i) * stride];
                cr_assert_eq(((float *)out->values)[at], sum);
            }
        }
    }
}

Test(transform, more_vectors_than_one_chunk)
{
    enum { BATCH = (1 << 21) + 3 };
    float *input = allocate((size_t)2 * BATCH, sizeof *input);
    size_t wrong = 0;

    random_integers(input, (size_t)2 * BATCH, 1, 1);
    write_npy("in.npy", 1, "{'descr': '<f4', 'fortran_order': False, 'shape': (2097155, 2)}", input,
              sizeof *input * 2 * BATCH);
    const float *out = load("out.npy", TRANSFORM("in.npy", "out.npy"))->values;
    for (size_t i = 0; i < BATCH; i++)
        wrong += out[2 * i] != input[2 * i] + input[2 * i + 1] ||
                 out[2 * i + 1] != input[2 * i] - input[2 * i + 1];
    cr_assert_eq(wrong, 0);
    free(input);
}

Test(transform, an_overflow_is_refused_but_an_infinity_in_the_input_is_not)
{
    const char *header = "{'descr': '<f2', 'fortran_order': False, 'shape': (2, 2)}";
    enum { INFINITE = 0x7c00, LARGEST = 0x7bff };

    write_npy("in.npy", 1, header, (uint16_t[]){INFINITE, 0, LARGEST, LARGEST}, 8);
    assert_says(TRANSFORM("in.npy", "out.npy"), 2, "overflows its type");
    cr_assert_neq(access("out.npy", F_OK), 0);
    cr_assert_arr_eq(load("out.npy", TRANSFORM("in.npy", "out.npy", "--norm", "forward"))->values,
                     ((uint16_t[]){INFINITE, INFINITE, LARGEST, 0}), 8);
}

Test(transform, empty_batch_and_scalar)
{
    write_npy("in.npy", 1, "{'descr': '<f4', 'fortran_order': False, 'shape': (3, 0, 8)}", "", 0);
    cr_assert_arr_eq(load("out.npy", TRANSFORM("in.npy", "out.npy"))->header.shape,
                     ((size_t[]){3, 0, 8}), 24);

    write_npy("in.npy", 1, "{'descr': '<f4', 'fortran_order': False, 'shape': ()}", answer, 4);
    const npy_array *scalar = load("out.npy", TRANSFORM("in.npy", "out.npy"));
    cr_assert(scalar->header.rank == 0 && *(float *)scalar->values == 4);
}

Test(transform, in_place_through_a_link_keeps_link_and_mode)
{
    struct stat status;

    write_npy("data $(x).npy", 1, VECTOR_OF(8), example, sizeof example);
    cr_assert(chmod("data $(x).npy", 0640) == 0 && symlink("data $(x).npy", "link") == 0);
    cr_assert_arr_eq(load("data $(x).npy", TRANSFORM("link", "link"))->values, answer,
                     sizeof answer);
    cr_assert(stat("link", &status) == 0 && (status.st_mode & 0777) == 0640);
    cr_assert_eq(count_files(), 2);
}

static void assert_refused(const char *option, const char *cause)
{
    write_text("out.npy", "\x93NUMPY, and precious");

    const size_t files = count_files();
    assert_says(TRANSFORM("in.npy", "out.npy", option), 2, cause);
    cr_assert_str_eq(read_text("out.npy"), "\x93NUMPY, and precious");
    cr_assert_eq(count_files(), files);
}

Test(transform, refuses_bad_files)
{
    assert_refused(NULL, "No such file");
    write_text("in.npy", "");
    assert_refused(NULL, "is empty");
    write_text("in.npy", "1,0,1,0\n");
    assert_refused(NULL, "not a .npy file");
    write_text("in.npy", "PK\3\4");
    assert_refused(NULL, ".npz");
    write_npy("in.npy", 4, VECTOR_OF(8), example, 32);
    assert_refused(NULL, "version 4.0");
    write_npy("in.npy", 1, VECTOR_OF(8), example, 31);
    assert_refused(NULL, "truncated");
    write_npy("in.npy", 1, VECTOR_OF(4), example, 32);
    assert_refused(NULL, "more bytes");
    write_npy("in.npy", 1, VECTOR_OF(6), example, 24);
    assert_refused(NULL, "length 6 along axis 0, which is not a power of two");
    write_npy("in.npy", 1, VECTOR_OF(0), "", 0);
    assert_refused(NULL, "not a power of two");
    write_npy("in.npy", 1, "{'descr': '<u8', 'fortran_order': False, 'shape': (4,)}", example, 32);
    assert_refused(NULL, "unsupported type, uint64");
    write_npy("in.npy", 1, "{'descr': '<i8', 'fortran_order': False, 'shape': (4,)}", example, 32);
    assert_refused("--norm=ortho", "holds integers");
    write_npy("in.npy", 1, VECTOR_OF(4611686018427387904), "", 0);
    assert_refused(NULL, "too large");
}

Test(transform, refuses_a_file_beyond_memory_without_reading_it, .timeout = 20)
{
    struct stat status;

    write_npy("in.npy", 1, VECTOR_OF(1099511627776), "", 0);
    if (stat("in.npy", &status) != 0 || truncate("in.npy", status.st_size + ((off_t)4 << 40)) != 0)
        cr_skip_test("this file system has no sparse files of 4 TiB");
    assert_refused(NULL, "too large: it needs");
}

Test(transform, refuses_bad_options)
{
    write_npy("in.npy", 1, VECTOR_OF(8), example, sizeof example);
    assert_refused("--axis=1", "no axis 1");
    assert_refused("--axis=-2", "no axis -2");
    assert_refused("--axis=x", "--axis takes");
    assert_refused("--norm=backward", "--norm takes");
    assert_refused("third", "usage");
    cr_assert_eq(TRANSFORM("in.npy", "missing/out.npy").status, 2);
    cr_assert_eq(TRANSFORM("in.npy", ".").status, 2);
    cr_assert_eq(TRANSFORM("in.npy", "/dev/full").status, 2);
}
