#include "sim/ops/matrix_descriptor.h"

#include "sim/machine/addresses.h"
#include "sim/machine/report.h"
#include "sim/machine/rules.h"
#include "sim/machine/swizzle.h"

/** The lowest bit of each field (PTX manual, "Matrix Descriptor Format"). */
enum { START = 0, LEADING = 16, STRIDE = 32, BASE_OFFSET = 49, SWIZZLE = 62 };

/** An address or an offset is stored in this many bits, as a number of chunks. */
enum { FIELD_BITS = 14 };

/** Eight lines of one chunk each form a *core matrix*. */
enum { CORE_LINES = 8 };

static uint32_t field_bytes(uint64_t bits, int field)
{
    return (uint32_t)(bits >> field & low_bits(FIELD_BITS)) * CHUNK_BYTES;
}

/** A descriptor has no room for an array's slot, so the array is the last that starts before. */
static uint64_t generic_address(const program *p, uint32_t offset)
{
    size_t slot = 0;

    while (slot + 1 < p->shared_count && !p->shared[slot].is_dynamic &&
           p->shared[slot + 1].offset <= offset)
        slot++;
    return SHARED_WINDOW + shared_address(slot, offset);
}

matrix_descriptor descriptor_of(const async_work *product, uint32_t reg, bool is_transposed)
{
    static const unsigned swizzles[] = {0, 128, 64, 32};
    const warp *w = product->warp;
    const uint64_t bits = w->registers[reg][0];
    const matrix_descriptor d = {
        generic_address(w->block->launch->config.program, field_bytes(bits, START)),
        field_bytes(bits, LEADING),
        field_bytes(bits, STRIDE),
        swizzles[bits >> SWIZZLE],
        bits >> BASE_OFFSET & (SWIZZLE_ROWS - 1),
        is_transposed};

    // A shared address has more bits here than on a card, and they would spill into `LEADING`.
    if ((bits & SHARED_MARGIN / CHUNK_BYTES) && (is_transposed || d.swizzle_bytes == 0))
        fault(w, product->in, 0, SIM_NOT_SUPPORTED,
              "this descriptor has more than the lowest 18 bits of an address.\nEncode an address "
              "as (address & 0x3FFFF) >> 4. The simulator needs the mask, and so does a cluster.");
    // An operand may start within a line of the swizzle, to take the later terms of its rows.
    if (d.swizzle_bytes > 0 && d.base_offset == 0)
        swizzle_check_alignment(w, product->in, 0, d.start & -(uint64_t)SWIZZLE_LINE_BYTES,
                                d.swizzle_bytes);
    return d;
}

/**
 * Where the chunk lies that starts with byte `byte` of line `line`. These are the canonical layouts
 * of the PTX manual's section "Strides".
 */
static uint64_t chunk_address(const matrix_descriptor *d, unsigned line, unsigned byte)
{
    const unsigned width = d->swizzle_bytes > 0 ? d->swizzle_bytes : CHUNK_BYTES;
    uint64_t offset;

    if (!d->is_transposed) {
        offset = line / CORE_LINES * d->stride_bytes + line % CORE_LINES * width +
                 (d->swizzle_bytes > 0 ? byte : byte / CHUNK_BYTES * d->leading_bytes);
    } else { // Only elements of 2 bytes can be transposed.
        const unsigned term = byte / 2, across = line * 2;
        const uint32_t next_lines = d->swizzle_bytes > 0 ? d->leading_bytes : d->stride_bytes;
        const uint32_t next_terms = d->swizzle_bytes > 0 ? d->stride_bytes : d->leading_bytes;

        offset = across / width * next_lines + across % width + term / CORE_LINES * next_terms +
                 term % CORE_LINES * width;
    }
    return swizzled(d->start + offset, d->swizzle_bytes, d->base_offset);
}

static void unpack_chunk(const uint8_t *chunk, ptx_type type, long stride, double *first)
{
    const size_t element_bytes = type.bits / 8;

    for (size_t i = 0; i < CHUNK_BYTES / element_bytes; i++, chunk += element_bytes) {
        uint32_t bits = 0;

        if (type.kind == BF16) { // The usual type needs no call.
            memcpy(&bits, chunk, sizeof(uint16_t));
            first[i * stride] = as_f32(bits << 16);
        } else {
            memcpy(&bits, chunk, element_bytes);
            first[i * stride] =
                is_float(type) ? float_decode(bits, type.kind, 0) : (int32_t)extend(bits, type);
        }
    }
}

/** Chunk number `index` starts with this byte of this line, counted from the first that is read. */
typedef struct {
    unsigned line, byte;
} chunk_place;

static chunk_place place_of(const matrix_descriptor *d, unsigned index)
{
    enum { CHUNKS_IN_LINE = OPERAND_LINE_BYTES / CHUNK_BYTES, TERMS = OPERAND_LINE_BYTES / 2 };

    return d->is_transposed
               ? (chunk_place){index / TERMS * CORE_LINES, index % TERMS * 2}
               : (chunk_place){index / CHUNKS_IN_LINE, index % CHUNKS_IN_LINE * CHUNK_BYTES};
}

/** Each offset that an operand of so many lines uses must lead to the start of another pattern. */
static void check_offsets(const matrix_descriptor *d, const async_work *product, int lines)
{
    const unsigned period = swizzle_period(d->swizzle_bytes);

    if (d->swizzle_bytes == 0)
        return;

    const bool stride_is_wrong =
        (d->is_transposed || lines > CORE_LINES) && d->stride_bytes % period != 0;
    const bool leading_is_wrong =
        d->is_transposed && 2U * lines > d->swizzle_bytes && d->leading_bytes % period != 0;
    if (stride_is_wrong || leading_is_wrong)
        report_broken_rule(
            product->warp, product->in, 0,
            "wrong layout: this descriptor has the swizzle of %u bytes, and a %s offset of %u "
            "bytes.\nThat offset leads from one pattern of 8 rows to another, so it must be a "
            "multiple of %u. A descriptor holds the leading offset from bit 16 on and the stride "
            "from bit 32 on, both in units of 16 bytes.",
            d->swizzle_bytes, stride_is_wrong ? "stride" : "leading",
            stride_is_wrong ? d->stride_bytes : d->leading_bytes, period);
}

void descriptor_read(const matrix_descriptor *d, async_work *product, warp *w, int first_line,
                     operand_layout layout, ptx_type type, double *matrix)
{
    const unsigned count = layout.lines * OPERAND_LINE_BYTES / CHUNK_BYTES;
    warp_access a;

    check_offsets(d, product, first_line + (int)layout.lines);
    product->swizzle_bytes = d->swizzle_bytes;
    for (unsigned first = 0; first < count; first += WARP_SIZE) {
        access_begin(&a, w, product->in, (lanes)low_bits(count - first), READS, CHUNK_BYTES);
        a.work = product;
        FOR_ALL_LANES (lane) {
            const chunk_place at = place_of(d, a.active >> lane & 1 ? first + lane : first);

            a.addresses[lane] = chunk_address(d, first_line + at.line, at.byte);
        }
        access_resolve(&a);
        access_finish(&a);
        FOR_LANES (lane, a.active) {
            const chunk_place at = place_of(d, first + lane);
            const long term = at.byte * 8L / type.bits;

            unpack_chunk(a.data[lane], type,
                         d->is_transposed ? layout.line_stride : layout.term_stride,
                         &matrix[at.line * layout.line_stride + term * layout.term_stride]);
        }
    }
}
