#include "queue.h"

#include "intermediate.h"

static void aim(pass *p, pass_side side, size_t scalar_bytes)
{
    for (int bit = 0; bit < MAX_TILE_BITS; bit++) {
        const size_t index = (size_t)1 << bit;

        p->bit_bytes[side][bit] =
            scalar_bytes * offset_of(p, side, index >> p->run_bits, index % (1U << p->run_bits));
    }
}

/**
 * Describes the pass that runs `bits` stages after the first `done`. Every pass but the first works
 * in place in the output.
 */
static pass describe(const request *r, int tile_bits, int done, int bits)
{
    const int left = r->n - done - bits;
    const intermediate from =
        done == 0 ? (intermediate){1, r->input_headroom} : fwt_intermediate(r, done, left + bits);
    const intermediate to = left == 0 ? (intermediate){r->scale, r->output_headroom}
                                      : fwt_intermediate(r, done + bits, left);
    pass p = {
        .rows = r->batch << (r->n - done),
        .columns = r->inner << done,
        .scale = to.factor / from.factor,
        .run_bits = (int)smaller(bits_for(r->inner << done), tile_bits - bits),
        .slice_bits = has_gaps(r) ? r->n - done : MAX_STAGES + 1,
        .knee = {knee_of(from.headroom), knee_of(to.headroom)},
        .data = {done == 0 ? (char *)r->input : r->output, r->output},
        .stride = {done == 0 ? r->input_stride : r->output_stride, r->output_stride},
    };

    p.stages = ((1U << bits) - 1) << p.run_bits;
    p.vector_mask = r->is_padded ? (1U << (bits + p.run_bits)) - 1 : 0;
    p.vector_end = r->is_padded ? (unsigned)r->length << p.run_bits : 1;
    p.tiles_across = ((p.columns - 1) >> p.run_bits) + 1;
    p.tiles = p.tiles_across * (((p.rows - 1) >> (tile_bits - p.run_bits)) + 1);
    aim(&p, FROM, r->scalar_bytes);
    aim(&p, TO, r->scalar_bytes);
    return p;
}

static cudaError_t queue_one_pass(const request *r, const fwt_card *card, int done, pass_plan c)
{
    const tile_shape *s = &fwt_shapes[c.shape];
    pass p = describe(r, tile_bits_of(r, s), done, c.bits);

    if (s->layout == ONE_VECTOR || r->scalar_bytes == 2)
        p.ahead = fwt_bytes_ahead(card) / r->scalar_bytes >> tile_bits_of(r, s);
    return fwt_launch(r, card, c, p.tiles, (void *[]){&p});
}

static cudaError_t queue_two_passes(const request *r, const fwt_card *card, int done, pass_plan c,
                                    unsigned *scratch)
{
    enum { TICKET_WORDS = 32, GROUPS = FWT_SCRATCH_BYTES / sizeof(unsigned) - TICKET_WORDS };
    const int tile_bits = pack_bits_of(r) + FUSED_BLOCK_BITS;
    pass rows = describe(r, tile_bits, done, c.bits),
         columns = describe(r, tile_bits, done + c.bits, c.fused_bits);
    const size_t group_bytes = r->scalar_bytes << (tile_bits + c.fused_bits);
    schedule s = {.group_bits = c.fused_bits};

    // Without scratch memory there are no counters, so each pass gets a launch of its own. Both use
    // the fused kernel, so that the results are bit for bit the same as with scratch memory.
    if (scratch == NULL) {
        s.tiles = s.lead = rows.tiles;
        TRY(fwt_launch(r, card, c, s.tiles, (void *[]){&rows, &columns, &s}));
        s.first_ticket = s.tiles;
        return fwt_launch(r, card, c, s.tiles, (void *[]){&rows, &columns, &s});
    }
    s.tickets = scratch;
    s.finished = scratch + TICKET_WORDS;

    // When tiles of rows and of columns take turns in bursts, less data waits in L2 on average.
    // That helps once a group fills over a quarter of L2, but not where the SMs set the time.
    const bool has_three_blocks = fwt_fuses_three_blocks(r, card);
    s.burst_bits =
        4 * group_bytes > (size_t)card->l2_bytes && !has_three_blocks ? c.fused_bits - 1 : 0;

    // About half of the blocks that are running have tiles of rows.
    const unsigned running_rows = card->sm_count * (has_three_blocks ? 3 : 2) / 2 * 15 / 16;
    for (; s.first_tile < rows.tiles; s.first_tile += s.tiles) {
        s.tiles = smaller(rows.tiles - s.first_tile, GROUPS << s.group_bits);
        // Rows lead by enough that columns seldom wait, and no more: L2 must hold the whole lead.
        s.lead = smaller((1U << s.group_bits) + running_rows, s.tiles);
        TRY(cudaMemsetAsync(scratch, 0, FWT_SCRATCH_BYTES, r->stream));
        TRY(fwt_launch(r, card, c, 2 * s.tiles, (void *[]){&rows, &columns, &s}));
    }
    return cudaSuccess;
}

static cudaError_t queue_with_scratch(const request *r, const fwt_card *card, int done, pass_plan c)
{
    void *scratch = r->scratch;
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;

    // A graph that allocates can be neither cloned nor instantiated twice, so a call that is being
    // captured allocates no scratch memory.
    if (scratch == NULL)
        TRY(cudaStreamIsCapturing(r->stream, &capture));
    if (scratch != NULL || capture != cudaStreamCaptureStatusNone)
        return queue_two_passes(r, card, done, c, scratch);
    TRY(cudaMallocAsync(&scratch, FWT_SCRATCH_BYTES, r->stream));

    const cudaError_t error = queue_two_passes(r, card, done, c, scratch);
    const cudaError_t freed = cudaFreeAsync(scratch, r->stream);
    return error != cudaSuccess ? error : freed;
}

static cudaError_t queue_passes(const request *r, const fwt_card *card)
{
    pass_plan plans[MAX_STAGES];
    int done = 0;

    if (!fwt_plan(r, card, plans))
        return cudaErrorInvalidConfiguration;
    do {
        const pass_plan c = plans[done];

        TRY(c.fused_bits > 0 ? queue_with_scratch(r, card, done, c)
                             : queue_one_pass(r, card, done, c));
        done += c.bits + c.fused_bits;
    } while (done < r->n);
    return cudaSuccess;
}

cudaError_t fwt_queue(const request *r, const fwt_card *card)
{
    const size_t slice = r->inner << r->n, odd = r->batch % (1U << pack_bits_of(r));
    request most = *r, rest = *r;

    if (slice > 2 || odd == 0 || odd == r->batch || has_gaps(r) || r->is_padded)
        return queue_passes(r, card);

    // Vectors of one or two scalars share packs, so the last few of the batch may not fill one.
    // They get a launch of their own. Otherwise the whole batch would need the slow kernel that
    // moves single scalars.
    most.batch -= odd;
    rest.batch = odd;
    rest.input += most.batch * slice * r->scalar_bytes;
    rest.output += most.batch * slice * r->scalar_bytes;
    TRY(queue_passes(&most, card));
    return queue_passes(&rest, card);
}
