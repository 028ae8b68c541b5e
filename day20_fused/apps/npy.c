#include "npy.h"

#include "host/memory.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "as on every machine that CUDA supports");

static const char magic[6] = {'\x93', 'N', 'U', 'M', 'P', 'Y'};

enum { LONGEST_HEADER = 1 << 20, DATA_ALIGNMENT = 64 };

static bool refuse(const char **error, const char *reason)
{
    *error = reason;
    return false;
}

static bool read_exactly(FILE *file, void *into, size_t bytes, const char *part, const char **error)
{
    if (fread(into, 1, bytes, file) == bytes)
        return true;
    return refuse(error, ferror(file) ? format("cannot be read: %s", strerror(errno))
                                      : format("is truncated: it ends within its %s", part));
}

static bool read_magic(FILE *file, const char **error)
{
    char start[sizeof magic];
    const size_t length = fread(start, 1, sizeof start, file);

    if (ferror(file))
        return refuse(error, format("cannot be read: %s", strerror(errno)));
    if (length == 0)
        return refuse(error, "is empty, so it is not a .npy file");
    if (length >= 2 && memcmp(start, "PK", 2) == 0)
        return refuse(error, "is a zip archive such as .npz, not a .npy file. "
                             "Save one array with numpy.save");
    if (memcmp(start, magic, length) != 0)
        return refuse(error, "is not a .npy file. Save the array with numpy.save");
    return true;
}

static bool read_dictionary(FILE *file, npy_header *header, const char **error)
{
    uint8_t version[2];
    uint32_t length = 0;

    if (!read_exactly(file, version, sizeof version, "header", error))
        return false;
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return refuse(error, format("has .npy format version %d.%d, and only 1.0 to 3.0 are known",
                                    version[0], version[1]));
    if (!read_exactly(file, &length, version[0] == 1 ? 2 : 4, "header", error))
        return false;
    if (length > LONGEST_HEADER)
        return refuse(error, format("has a damaged header, said to be %u bytes long", length));

    char *text = allocate(length + 1, 1);
    const bool is_read =
        read_exactly(file, text, length, "header", error) &&
        (npy_header_parse(text, header) ||
         refuse(error, "has a damaged header: no valid descr, fortran_order and shape"));
    free(text);
    return is_read;
}

/** Without its byte order. */
static const char *type_code(const npy_header *header)
{
    const char *type = header->type;

    return type + (*type != '\0' && strchr("<>=|", *type) != NULL);
}

static bool find_type(npy_array *array, const char **error)
{
    static const struct {
        const char *code;
        size_t bytes;
        fwt_type type;
    } known[] = {{"f2", 2, FWT_FLOAT16},     {"f4", 4, FWT_FLOAT32}, {"f8", 8, FWT_FLOAT64},
                 {"i4", 4, FWT_INT32},       {"i8", 8, FWT_INT64},   {"c8", 8, FWT_COMPLEX64},
                 {"c16", 16, FWT_COMPLEX128}};

    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (strcmp(type_code(&array->header), known[i].code) == 0) {
            array->type = known[i].type;
            array->element_bytes = known[i].bytes;
            return true;
        }
    }
    return refuse(error,
                  format("holds an unsupported type, %s. Save array.astype(T), where T is float16, "
                         "float32, float64, int32, int64, complex64 or complex128",
                         npy_type_name(&array->header)));
}

static bool count_values(npy_array *array, const char **error)
{
    size_t bytes = array->element_bytes;
    bool is_empty = false;

    // Even an empty array's other axes must multiply without overflow, as NumPy demands.
    for (int axis = 0; axis < array->header.rank; axis++) {
        const size_t length = array->header.shape[axis];

        is_empty |= length == 0;
        if (length > 0 && __builtin_mul_overflow(bytes, length, &bytes))
            return refuse(error, "has a shape too large for any memory");
    }
    array->count = is_empty ? 0 : bytes / array->element_bytes;
    return true;
}

/** Found before reading where the size is known, so that a huge file is refused at once. */
static bool check_size(FILE *file, size_t data_bytes, const char **error)
{
    struct stat status;

    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode))
        return true;

    const size_t present = (size_t)(status.st_size - ftello(file));
    if (present >= data_bytes)
        return true;
    return refuse(error,
                  format("is truncated: its shape needs %zu bytes of data (%s%s), and it has %zu",
                         data_bytes, bytes_text((double)data_bytes),
                         data_bytes > host_free_bytes() ? ", too large for memory" : "", present));
}

bool npy_read_header(FILE *file, npy_array *array, const char **error)
{
    *array = (npy_array){0};
    if (!read_magic(file, error) || !read_dictionary(file, &array->header, error))
        return false;

    return find_type(array, error) && count_values(array, error) &&
           check_size(file, array->count * array->element_bytes, error);
}

static void reverse_byte_order(const npy_array *array)
{
    const bool is_complex = array->type == FWT_COMPLEX64 || array->type == FWT_COMPLEX128;
    const size_t size = array->element_bytes / (is_complex ? 2 : 1);
    char *bytes = array->values;

    for (size_t i = 0; i < array->count * array->element_bytes; i++) {
        const size_t mirror = i ^ (size - 1);
        const char byte = bytes[i];

        if (i < mirror) {
            bytes[i] = bytes[mirror];
            bytes[mirror] = byte;
        }
    }
}

bool npy_read_values(FILE *file, npy_array *array, const char **error)
{
    array->values = allocate(array->count, array->element_bytes);
    if (!read_exactly(file, array->values, array->count * array->element_bytes, "data", error))
        return false;
    // numpy.save can append. Transforming only the first array in place would lose the others.
    if (fgetc(file) != EOF)
        return refuse(error, "has more bytes after its array, perhaps further arrays. "
                             "Save each array in a file of its own");

    if (array->header.type[0] == '>')
        reverse_byte_order(array);
    array->header.type = format("<%s", type_code(&array->header));
    return true;
}

void npy_write(FILE *file, const void *array)
{
    const npy_array *self = array;
    const char *dictionary = npy_header_format(&self->header);
    const size_t before = sizeof magic + 4; // The version and the length follow the magic.
    const size_t data_start =
        (before + strlen(dictionary) + DATA_ALIGNMENT) / DATA_ALIGNMENT * DATA_ALIGNMENT;
    const uint16_t length = (uint16_t)(data_start - before);

    fwrite(magic, sizeof magic, 1, file);
    fwrite((uint8_t[]){1, 0}, 2, 1, file);
    fwrite(&length, sizeof length, 1, file);
    fprintf(file, "%-*s\n", length - 1, dictionary);
    fwrite(self->values, self->element_bytes, self->count, file);
}
