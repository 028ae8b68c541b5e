#include "sim/machine/timeline.h"

#include "host/memory.h"

stream_order *timeline_add_stream(timeline *t, stream_kind kind)
{
    stream_order *s = arena_allocate(&t->memory, 1, sizeof *s);

    *s = (stream_order){t, kind};
    return *ARENA_APPEND(&t->memory, t->streams, t->stream_count) = s;
}

void timeline_free(timeline *t)
{
    for (size_t i = 0; i < t->stream_count; i++) {
        clock_assign(&t->streams[i]->clock, NULL);
        clock_assign(&t->streams[i]->acquired, NULL);
        clock_assign(&t->streams[i]->implied, NULL);
        clock_assign(&t->streams[i]->seen, NULL);
    }
    clock_assign(&t->retired, NULL);
    clock_assign(&t->host, NULL);
    for (size_t kind = 0; kind < COUNT_OF(t->implied); kind++)
        clock_assign(&t->implied[kind], NULL);
    clock_assign(&t->everything, NULL);
    arena_free(&t->memory);
}

vector_clock *stream_past(stream_order *s)
{
    if (s->kind <= NON_BLOCKING_STREAM) {
        clock_join_above(&s->clock, s->timeline->implied[s->kind], s->implied);
        clock_assign(&s->implied, s->timeline->implied[s->kind]);
    }
    return s->clock;
}

void stream_wait(stream_order *s, vector_clock *c)
{
    vector_clock **implied = s->timeline->implied;

    stream_past(s);
    clock_join(&s->clock, c);
    if (s->kind == BLOCKING_STREAM)
        clock_join_above(&implied[LEGACY_STREAM], s->clock, s->implied);
    if (s->kind == LEGACY_STREAM) {
        clock_assign(&implied[LEGACY_STREAM], s->clock);
        clock_assign(&implied[BLOCKING_STREAM], s->clock);
    }
}

operation *operation_begin(stream_order *s, operation described)
{
    timeline *t = s->timeline;
    operation *o = arena_allocate(&t->memory, 1, sizeof *o);

    *o = described;
    o->stream = s;
    o->time = ++t->now;
    if (o->may_start_early && s->last != NULL && s->last->is_launch &&
        s->last->graph_launch == o->graph_launch && !host_has_awaited(s->last))
        o->overlapped = s->last;
    s->last = o;
    clock_advance(&s->clock, (uintptr_t)s, o->time);
    stream_wait(s, NULL);
    if (o->parent == NULL)
        clock_advance(&t->everything, (uintptr_t)s, o->time);
    t->unfinished++;
    clock_assign(&o->past, s->clock);
    return o;
}

void timeline_add_to_host(timeline *t, vector_clock *c)
{
    vector_clock *before = NULL;

    clock_assign(&before, t->host);
    clock_join(&t->host, c);
    for (size_t kind = 0; kind < COUNT_OF(t->implied); kind++)
        clock_join_above(&t->implied[kind], t->host, before);
    // This adds nothing, but makes the two share their branches, so that they are quick to compare.
    clock_join_above(&t->everything, t->host, before);
    clock_assign(&before, NULL);
    if (t->unfinished == 0)
        clock_assign(&t->retired, t->host);
}

void operation_end(operation *o)
{
    timeline *t = o->stream->timeline;

    o->has_ended = true;
    t->unfinished--;
    if (o->has_printed)
        t->last_printer = o;
    clock_assign(&o->past, NULL);
}

bool clock_covers(const vector_clock *c, const operation *o)
{
    for (; clock_time(c, (uintptr_t)o->stream) < o->time; o = o->parent)
        if (o->parent == NULL || !o->parent->has_ended)
            return false;
    return true;
}

bool host_has_awaited(const operation *o)
{
    return clock_covers(o->stream->timeline->host, o);
}

bool operation_precedes(const operation *earlier, const operation *later)
{
    return clock_covers(later->past, earlier);
}
