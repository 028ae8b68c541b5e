/**
 * @file
 * `.npy` headers, as different writers spell them and as damage leaves them.
 */
#include "host/memory.h"
#include "npy.h"
#include "support/files.h"

#include <stdlib.h>

TestSuite(npy, .init = enter_scratch_folder, .fini = remove_scratch_folder);

Test(npy, spellings_of_one_header)
{
    static const char *const spellings[] = {
        "{'descr': '<f4', 'fortran_order': True, 'shape': (3, 8), }      \n",
        "{'shape':(3,8),'fortran_order':True,'descr':'<f4'}",
        "{ \"descr\" : \"<f4\" , \"fortran_order\" : True , \"shape\" : ( 3 , 8 , ) }\r\n",
        "{u'descr': u'<f4', u'fortran_order': True, u'shape': (3L, 8L)}",
    };

    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        npy_header h;

        cr_assert(npy_header_parse(spellings[i], &h), "%s", spellings[i]);
        cr_assert(h.fortran_order && h.rank == 2 && h.shape[0] == 3 && h.shape[1] == 8);
        cr_assert_str_eq(h.type, "<f4");
    }
}

Test(npy, damaged_headers)
{
    static const char *const damaged[] = {
        "",
        "{'descr': '<f4', 'shape': (8,)}",
        "{'descr': '<f4', 'fortran_order': 0, 'shape': (8,)}",
        "{'descr': '<f4', 'fortran_order': False, 'shape': (-8,)}",
        "{'descr': '<f4', 'fortran_order': False, 'shape': (8.0,)}",
        "{'descr': '<f4', 'fortran_order': False, 'shape': (2 4)}",
        "{'descr': '<f4', 'fortran_order': False, 'shape': (18446744073709551624,)}",
        "{'descr': '<f4', 'fortran_order': False, 'shape': (8,), 'more': 1}",
        "{'descr': '<f4', 'fortran_order': False, 'shape': (8,)} x",
        "{'descr': '\033[2J', 'fortran_order': False, 'shape': (8,)}",
    };
    npy_header h;

    for (size_t i = 0; i < COUNT_OF(damaged); i++)
        cr_assert_not(npy_header_parse(damaged[i], &h), "%s", damaged[i]);
}

Test(npy, type_names)
{
    static const char *const names[][2] = {
        {"<f8", "float64"},       {">i4", "int32"}, {"|u1", "uint8"},       {"<c16", "complex128"},
        {"|O", "Python objects"}, {"[", "records"}, {"<M8[s]", "'<M8[s]'"}, {"", "''"}};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_assert_str_eq(npy_type_name(&(npy_header){format("%s", names[i][0])}), names[i][1]);
}

Test(npy, the_header_is_written_as_numpy_writes_it)
{
    const char *text = npy_header_format(&(npy_header){"<f4", false, 1, {8}});

    cr_assert_str_eq(text, "{'descr': '<f4', 'fortran_order': False, 'shape': (8,), }");
}

Test(npy, a_file_cut_off_anywhere_is_called_truncated)
{
    char whole[160];
    FILE *file = fmemopen(whole, sizeof whole, "w");

    npy_write(file,
              &(npy_array){{"<f4", false, 2, {2, 2}}, 4, (float[]){1, 2, 3, 4}, sizeof(float)});
    const size_t size = (size_t)ftell(file);
    fclose(file);
    for (size_t kept = 1; kept <= size; kept++) {
        npy_array array;
        const char *error;

        write_bytes("cut.npy", whole, kept);
        file = fopen("cut.npy", "rb");
        cr_assert_eq(npy_read_header(file, &array, &error), kept == size);
        if (kept < size)
            assert_contains(error, "truncated");
        fclose(file);
    }
}
