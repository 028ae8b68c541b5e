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

static bool refuse(message *error, message reason)
{
    *error = reason;
    return false;
}

static bool read_exactly(FILE *file, void *into, size_t bytes, const char *part, message *error)
{
    if (fread(into, 1, bytes, file) == bytes)
        return true;
    return refuse(error, ferror(file) ? message_of("cannot be read: %s", strerror(errno))
                                      : message_of("is truncated: it ends within its %s", part));
}

static bool read_magic(FILE *file, message *error)
{
    char start[sizeof magic];
    const size_t length = fread(start, 1, sizeof start, file);

    if (ferror(file))
        return refuse(error, message_of("cannot be read: %s", strerror(errno)));
    if (length == 0)
        return refuse(error, message_of("is empty, so it is not a .npy file"));
    if (length >= 2 && memcmp(start, "PK", 2) == 0)
        return refuse(error, message_of("is a zip archive such as .npz, not a .npy file. "
                                        "Save one array with numpy.save"));
    if (memcmp(start, magic, length) != 0)
        return refuse(error, message_of("is not a .npy file. Save the array with numpy.save"));
    return true;
}

static bool read_dictionary(FILE *file, npy_header *header, message *error)
{
    uint8_t version[2];
    uint32_t length = 0;

    if (!read_exactly(file, version, sizeof version, "header", error))
        return false;
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return refuse(error,
                      message_of("has .npy format version %d.%d, and only 1.0 to 3.0 are known",
                                 version[0], version[1]));
    if (!read_exactly(file, &length, version[0] == 1 ? 2 : 4, "header", error))
        return false;
    if (length > LONGEST_HEADER)
        return refuse(error, message_of("has a damaged header, said to be %u bytes long", length));

    char *text = allocate(length + 1, 1);
    const bool is_read =
        read_exactly(file, text, length, "header", error) &&
        (npy_header_parse(text, header) ||
         refuse(error,
                message_of("has a damaged header: no valid descr, fortran_order and shape")));
    free(text);
    return is_read;
}

static bool count_values(npy_array *array, message *error)
{
    size_t bytes = sizeof(float);
    bool is_empty = false;

    // Even an empty array's other axes must multiply without overflow, as NumPy demands.
    for (int axis = 0; axis < array->header.rank; axis++) {
        const size_t length = array->header.shape[axis];

        is_empty |= length == 0;
        if (length > 0 && __builtin_mul_overflow(bytes, length, &bytes))
            return refuse(error, message_of("has a shape too large for any memory"));
    }
    array->count = is_empty ? 0 : bytes / sizeof(float);
    return true;
}

/** Found before reading where the size is known, so that a huge file is refused at once. */
static bool check_size(FILE *file, size_t data_bytes, message *error)
{
    struct stat status;

    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode))
        return true;

    const size_t present = (size_t)(status.st_size - ftello(file));
    if (present >= data_bytes)
        return true;
    return refuse(
        error, message_of("is truncated: its shape needs %zu bytes of data (%s%s), and it has %zu",
                          data_bytes, bytes_text((double)data_bytes).chars,
                          data_bytes > host_free_bytes() ? ", too large for memory" : "", present));
}

bool npy_read_header(FILE *file, npy_array *array, message *error)
{
    *array = (npy_array){0};
    if (!read_magic(file, error) || !read_dictionary(file, &array->header, error))
        return false;

    const char *type = array->header.type.chars;
    if (strcmp(type + (*type != '\0' && strchr("<>=|", *type) != NULL), "f4") != 0)
        return refuse(error, message_of("holds an unsupported type, %s. Only float32 is supported: "
                                        "save array.astype('float32')",
                                        npy_type_name(&array->header).chars));
    return count_values(array, error) && check_size(file, array->count * sizeof(float), error);
}

bool npy_read_values(FILE *file, npy_array *array, message *error)
{
    array->values = allocate(array->count, sizeof(float));
    if (!read_exactly(file, array->values, array->count * sizeof(float), "data", error))
        return false;
    // numpy.save can append. Transforming only the first array in place would lose the others.
    if (fgetc(file) != EOF)
        return refuse(error, message_of("has more bytes after its array, perhaps further arrays. "
                                        "Save each array in a file of its own"));

    if (array->header.type.chars[0] == '>') {
        for (size_t i = 0; i < array->count; i++) {
            uint32_t word;

            memcpy(&word, &array->values[i], sizeof word);
            word = __builtin_bswap32(word);
            memcpy(&array->values[i], &word, sizeof word);
        }
    }
    array->header.type = label_of("<f4");
    return true;
}

void npy_write(FILE *file, const void *array)
{
    const npy_array *self = array;
    char *dictionary = npy_header_format(&self->header);
    const size_t before = sizeof magic + 4; // The version and the length follow the magic.
    const size_t data_start =
        (before + strlen(dictionary) + DATA_ALIGNMENT) / DATA_ALIGNMENT * DATA_ALIGNMENT;
    const uint16_t length = (uint16_t)(data_start - before);

    fwrite(magic, sizeof magic, 1, file);
    fwrite((uint8_t[]){1, 0}, 2, 1, file);
    fwrite(&length, sizeof length, 1, file);
    fprintf(file, "%-*s\n", length - 1, dictionary);
    fwrite(self->values, sizeof(float), self->count, file);
    free(dictionary);
}
