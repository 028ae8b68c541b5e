#include "sim/replay/export.h"

#include "host/json.h"
#include "host/memory.h"
#include "sim/ops/wgmma.h"

#include <stdlib.h>

typedef struct {
    FILE *json;
    const char **files;
    size_t file_count;
} exporter;

/** Writes a location as two numbers: its file's place in the list of files, or -1, and its line. */
static void put_location(exporter *x, location where)
{
    size_t i = 0;

    while (where.file != NULL && i < x->file_count && strcmp(x->files[i], where.file) != 0)
        i++;
    if (where.file != NULL && i == x->file_count)
        *APPEND(x->files, x->file_count) = where.file;
    fprintf(x->json, "%d,%u", where.file != NULL ? (int)i : -1, where.line);
}

static void put_size(FILE *json, const char *name, sim_dim3 size)
{
    fprintf(json, "\"%s\":[%u,%u,%u],", name, size.x, size.y, size.z);
}

/** Empty unless the instruction tells: nvcc moves floats with `.b32` and `.u32` too. */
static const char *type_name(const instruction *in, ptx_type type)
{
    return type.kind == F32                                                ? "float"
           : type.kind == F64                                              ? "double"
           : type.kind == F16                                              ? "half"
           : type.kind == BF16                                             ? "bfloat16"
           : (in->flags & ACCUMULATES) && type.bits == 32 && !in->is_async ? "int"
                                                                           : "";
}

/** An event is an array and not an object, since a page has tens of thousands. */
static void put_event(exporter *x, const recorded_block *b, const event *e)
{
    static const char *const kinds[] = {
        [EVENT_LINE] = "line",       [EVENT_LOAD] = "load", [EVENT_STORE] = "store",
        [EVENT_ATOMIC] = "atomic",   [EVENT_COPY] = "copy", [EVENT_FAULT] = "fault",
        [EVENT_SHUFFLE] = "shuffle", [EVENT_WAIT] = "wait", [EVENT_BARRIER] = "barrier",
        [EVENT_EXIT] = "exit",       [EVENT_GAP] = "gap"};
    const unsigned count = lane_count(e->active);

    fprintf(x->json, "[%lu,\"%s\",%u,%u,%td,", e->time, kinds[e->kind], e->warp, e->active,
            e->in != NULL ? e->in - b->config.program->code : -1);
    put_location(x, e->in != NULL ? e->in->source->where : (location){0});
    fprintf(x->json, ",%u", e->in != NULL ? calling_line(e->in->source) : 0);
    if (e->in != NULL && e->places != NULL) {
        const bool is_product = is_wgmma_product(e->in);
        const ptx_type type = is_product ? e->in->source_type : e->in->type;
        // A tile's values are known from its landing, and to repeat them would make the page huge.
        const bool has_values = !is_product && !(e->in->is_async && e->kind == EVENT_COPY);

        fprintf(x->json, ",%u,%u,\"%s\",%u,[", e->array, e->bytes, type_name(e->in, type),
                type.bits / 8);
        for (unsigned i = 0; i < count; i++)
            fprintf(x->json, "%s%ld", json_separator(i), e->places[i]);
        fputs("],\"", x->json);
        for (unsigned i = 0; has_values && i < count * e->bytes; i++)
            fprintf(x->json, "%02x", values_of(e)[i]);
        fputc('"', x->json);
        if (e->in->is_async)
            fprintf(x->json, ",\"%s\",%u", is_product ? "wgmma" : "TMA", e->starting_lane);
    }
    fputs("]\n", x->json);
}

/** An address is a string, since JavaScript's numbers have only 53 bits. */
static void put_array(exporter *x, const recorded_array *a)
{
    fprintf(x->json, "{\"address\":\"%lu\",\"bytes\":%zu,\"isShared\":%s,\"owner\":%lu,\"name\":",
            a->address, a->bytes, a->is_shared ? "true" : "false", a->owner);
    json_put_string(x->json, a->name);
    fputs(",\"madeAt\":[", x->json);
    put_location(x, a->name == NULL ? host_site_line(a->made_at) : (location){0});
    fputs("]}", x->json);
}

static void put_block(exporter *x, const recorded_block *b)
{
    fprintf(x->json, "{\"launch\":%lu,\"number\":%lu,", b->launch, b->number);
    put_size(x->json, "gridSize", b->config.grid_size);
    put_size(x->json, "blockSize", b->config.block_size);
    put_size(x->json, "index", block_index(&b->config, b->number));
    fputs("\"kernel\":", x->json);
    json_put_string(x->json, b->config.name);
    fputs(",\"arrays\":[", x->json);
    for (size_t i = 0; i < b->array_count; i++) {
        fputs(json_separator(i), x->json);
        put_array(x, &b->arrays[i]);
    }
    fputs("],\"events\":[", x->json);
    for (size_t i = 0; i < b->event_count; i++) {
        fputs(json_separator(i), x->json);
        put_event(x, b, &b->events[i]);
    }
    fputs("]}", x->json);
}

static void put_thread(exporter *x, const recorded_report *report, const recorded_thread *t)
{
    if (t->in == NULL) {
        fputs("null", x->json);
        return;
    }
    fprintf(x->json, "{\"block\":%lu,\"thread\":%u,\"pc\":%td,\"where\":[", t->block, t->thread,
            t->in - report->code);
    put_location(x, t->in->source->where);
    fputs("]}", x->json);
}

static void put_report(exporter *x, const recorded_report *report)
{
    fprintf(x->json, "{\"time\":%lu,\"launch\":%lu,\"address\":\"%lu\",\"who\":", report->time,
            report->launch, report->address);
    put_thread(x, report, &report->who);
    fputs(",\"rival\":", x->json);
    put_thread(x, report, &report->rival);
    fputs(",\"text\":", x->json);
    json_put_string(x->json, report->text);
    fputc('}', x->json);
}

static void put_file(FILE *json, const char *name)
{
    FILE *file = fopen(name, "r");
    char *line = NULL;
    size_t room = 0;

    fputs("{\"name\":", json);
    json_put_string(json, from_current_folder(name));
    fputs(",\"lines\":[", json);
    for (size_t i = 0; file != NULL && getline(&line, &room, file) >= 0; i++) {
        line[strcspn(line, "\r\n")] = '\0';
        fputs(json_separator(i), json);
        json_put_string(json, line);
    }
    fputs("]}", json);
    free(line);
    if (file != NULL)
        fclose(file);
}

void recording_export(FILE *json, const recording *r)
{
    exporter x = {json};

    fprintf(json, "{\"limit\":%d,\"launchCount\":%lu,\"droppedBlocks\":%lu,\"blocks\":[",
            MAX_REPLAY_EVENTS, r->launch_count, r->dropped_blocks);
    for (size_t i = 0; i < r->block_count; i++) {
        fputs(json_separator(i), json);
        put_block(&x, r->blocks[i]);
    }
    fputs("],\"reports\":[", json);
    for (size_t i = 0; i < r->report_count; i++) {
        fputs(json_separator(i), json);
        put_report(&x, &r->reports[i]);
    }
    fputs("],\"copies\":[", json);
    for (size_t i = 0; i < r->copy_count; i++)
        fprintf(json, "%s{\"host\":\"%lu\",\"device\":\"%lu\",\"bytes\":%zu}", json_separator(i),
                r->copies[i].host, r->copies[i].device, r->copies[i].bytes);
    fputs("],\"files\":[", json);
    for (size_t i = 0; i < x.file_count; i++) {
        fputs(json_separator(i), json);
        put_file(json, x.files[i]);
    }
    fputs("]}", json);
    free(x.files);
}
