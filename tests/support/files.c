#include "support/files.h"

#include "host/process.h"

#include <dirent.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char scratch[] = "/tmp/course test XXXXXX";

void enter_scratch_folder(void)
{
    cr_assert(mkdtemp(scratch) != NULL && chdir(scratch) == 0);
}

void remove_scratch_folder(void)
{
    process_run(ARGUMENTS("rm", "-rf", scratch));
}

void write_bytes(const char *name, const void *bytes, size_t count)
{
    FILE *file = fopen(name, "wb");

    cr_assert(file != NULL && fwrite(bytes, 1, count, file) == count && fclose(file) == 0);
}

void write_text(const char *name, const char *text)
{
    write_bytes(name, text, strlen(text));
}

const char *read_text(const char *name)
{
    FILE *file = fopen(name, "rb");
    text_builder text;

    cr_assert_not_null(file, "there is no %s", name);
    text_begin(&text);
    for (int c; (c = fgetc(file)) != EOF;)
        fputc(c, text.stream);
    fclose(file);
    return text_end(&text);
}

void write_npy(const char *name, int version, const char *dictionary, const void *data,
               size_t bytes)
{
    FILE *file = fopen(name, "wb");
    const uint32_t length = (uint32_t)strlen(dictionary) + 1;

    cr_assert_not_null(file);
    fprintf(file, "\x93NUMPY%c%c", version, 0);
    fwrite(&length, version == 1 ? 2 : 4, 1, file);
    fprintf(file, "%s\n", dictionary);
    fwrite(data, 1, bytes, file);
    cr_assert_eq(fclose(file), 0);
}

size_t count_files(void)
{
    DIR *folder = opendir(".");
    size_t entries = 0;

    cr_assert_not_null(folder);
    while (readdir(folder) != NULL)
        entries++;
    closedir(folder);
    return entries - 2;
}
