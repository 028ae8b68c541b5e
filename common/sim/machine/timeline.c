#include "sim/machine/timeline.h"

stream_order *timeline_add_stream(timeline *t, stream_kind kind)
{
    stream_order *s = arena_allocate(&t->memory, 1, sizeof *s);

    *s = (stream_order){t, kind};
    return *ARENA_APPEND(&t->memory, t->streams, t->stream_count) = s;
}

void timeline_free(timeline *t)
{
    for (size_t i = 0; i < t->stream_count; i++)
        clock_assign(&t->streams[i]->clock, NULL);
    clock_assign(&t->host, NULL);
    clock_assign(&t->legacy_stream, NULL);
    clock_assign(&t->blocking_streams, NULL);
    clock_assign(&t->everything, NULL);
    arena_free(&t->memory);
}

vector_clock *stream_past(stream_order *s)
{
    const timeline *t = s->timeline;

    clock_join(&s->clock, t->host);
    if (s->kind != NON_BLOCKING_STREAM)
        clock_join(&s->clock, s->kind == LEGACY_STREAM ? t->blocking_streams : t->legacy_stream);
    return s->clock;
}

void stream_wait(stream_order *s, vector_clock *c)
{
    timeline *t = s->timeline;

    stream_past(s);
    clock_join(&s->clock, c);
    if (s->kind != NON_BLOCKING_STREAM)
        clock_join(s->kind == LEGACY_STREAM ? &t->legacy_stream : &t->blocking_streams, s->clock);
}

operation *operation_begin(stream_order *s, operation described)
{
    timeline *t = s->timeline;
    operation *o = arena_allocate(&t->memory, 1, sizeof *o);

    *o = described;
    o->stream = s;
    o->time = ++t->now;
    clock_advance(&s->clock, (uintptr_t)s, o->time);
    stream_wait(s, NULL);
    clock_join(&t->everything, s->clock);
    clock_assign(&o->past, s->clock);
    return o;
}

void operation_end(operation *o)
{
    timeline *t = o->stream->timeline;

    if (o->blocks_host)
        clock_join(&t->host, o->past);
    if (o->has_printed)
        t->last_printer = o;
    clock_assign(&o->past, NULL);
}

static bool covers(const vector_clock *c, const operation *o)
{
    return clock_time(c, (uintptr_t)o->stream) >= o->time;
}

bool host_has_awaited(const operation *o)
{
    return covers(o->stream->timeline->host, o);
}

bool operation_precedes(const operation *earlier, const operation *later)
{
    return covers(later->past, earlier);
}
