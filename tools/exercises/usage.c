#include "exercises/usage.h"

#include "toolchain/folders.h"

#include <dirent.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/** proc(5) lists the fields. The second is the name, which may have any character in it. */
static void add_process(group_usage *usage, pid_t process)
{
    enum { STATE_FIELD = 3, FIRST_TIME_FIELD = 14, LAST_TIME_FIELD = 17 };
    char line[1024] = "";

    if (read_start(format("/proc/%d/stat", process), line, sizeof line - 1) < 0)
        return;

    char *rest = strrchr(line, ')');
    for (int field = STATE_FIELD - 1; rest != NULL && field <= LAST_TIME_FIELD; field++) {
        const char *text = strsep(&rest, " ");

        usage->wants_to_run |= field == STATE_FIELD && (*text == 'R' || *text == 'D');
        if (field >= FIRST_TIME_FIELD)
            usage->cpu_seconds += strtod(text, NULL) / (double)sysconf(_SC_CLK_TCK);
    }
    usage->processes++;
}

group_usage usage_of_group(pid_t group)
{
    DIR *processes = opendir("/proc");
    group_usage usage = {0};

    if (processes == NULL)
        return usage;
    for (const struct dirent *entry; (entry = readdir(processes)) != NULL;) {
        const pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);

        if (process > 0 && getpgid(process) == group)
            add_process(&usage, process);
    }
    closedir(processes);
    return usage;
}

size_t usage_of_folder(const char *folder)
{
    enum { BLOCK_BYTES = 512, ENTRY_BYTES = 1 << 16 }; // So that many empty files count too.
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    size_t bytes = 0;

    if (walk == NULL)
        return 0;
    for (const FTSENT *entry; (entry = fts_read(walk)) != NULL;)
        bytes += ENTRY_BYTES +
                 (entry->fts_info == FTS_F ? entry->fts_statp->st_blocks * BLOCK_BYTES : 0);
    fts_close(walk);
    return bytes;
}
