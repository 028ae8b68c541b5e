#include "host/paths.h"

#include "host/memory.h"

#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *real_path(const char *path)
{
    char real[PATH_MAX];

    return realpath(path, real) != NULL ? format("%s", real) : NULL;
}

const char *folder_of(const char *path)
{
    char *copy = strdup(path);
    const char *folder = format("%s", dirname(copy));

    free(copy);
    return folder;
}

const char *name_of(const char *path)
{
    return strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
}

words find_paths(const char *folder, const char *pattern)
{
    text_builder escaped;
    glob_t found = {0};
    words paths = {0};

    text_begin(&escaped);
    for (; *folder != '\0'; folder++)
        fprintf(escaped.stream, "%s%c", strchr("*?[]{}\\", *folder) != NULL ? "\\" : "", *folder);
    fprintf(escaped.stream, "%s%s", *pattern != '\0' ? "/" : "", pattern);
    glob(text_end(&escaped), GLOB_BRACE, NULL, &found);

    const char **copies = allocate(found.gl_pathc + 1, sizeof *copies);
    for (size_t i = 0; i < found.gl_pathc; i++)
        copies[i] = format("%s", found.gl_pathv[i]);
    words_add_all(&paths, copies);
    free(copies);
    globfree(&found);
    return paths;
}

bool is_same_file(const char *first, const char *second)
{
    struct stat a, b;

    return second != NULL && stat(first, &a) == 0 && stat(second, &b) == 0 &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool is_within(const char *file, const char *folder)
{
    return starts_with(file, folder) && strchr("/", file[strlen(folder)]) != NULL;
}

double saved_at(const char *file)
{
    struct stat status;

    return stat(file, &status) == 0
               ? (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec
               : 0;
}
