// Turns recorded bytes into numbers. The recording has only bytes, since PTX seldom says more.

function halfToNumber(bits) {
    const exponent = (bits >> 10) & 31;
    const fraction = (bits & 1023) / 1024;
    const size = exponent === 31 ? (fraction > 0 ? NaN : Infinity)
        : exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);

    return bits >> 15 ? -size : size;
}

const SCALARS = {
    float: { bytes: 4, read: (view, at) => view.getFloat32(at, true) },
    double: { bytes: 8, read: (view, at) => view.getFloat64(at, true) },
    half: { bytes: 2, read: (view, at) => halfToNumber(view.getUint16(at, true)) },
    bfloat16: { bytes: 2, read: (view, at) => new Float32Array(Uint32Array.of(view.getUint16(at, true) << 16).buffer)[0] },
    int: { bytes: 4, read: (view, at) => view.getInt32(at, true) },
    unsigned: { bytes: 4, read: (view, at) => view.getUint32(at, true) },
    long: { bytes: 8, read: (view, at) => view.getBigInt64(at, true) },
    short: { bytes: 2, read: (view, at) => view.getInt16(at, true) },
    byte: { bytes: 1, read: (view, at) => view.getUint8(at) },
};

/** The types that a cell can have, by name: each scalar, and the vectors of up to 16 bytes. */
const TYPES = {};
for (const [name, scalar] of Object.entries(SCALARS))
    for (const count of [1, 2, 4].filter((count) => count * scalar.bytes <= 16))
        TYPES[count > 1 ? `${name} × ${count}` : name] = { scalar, count, bytes: count * scalar.bytes };

/** By the course's names of types. */
const LAYOUT_TYPES = {
    float32: "float", float64: "double", float16: "half", bfloat16: "bfloat16",
    int32: "int", int64: "long", complex64: "float × 2", complex128: "double × 2",
};

/** A value that is short is shown exactly, and any other is rounded to `digits`. */
function numberText(value, digits) {
    return typeof value === "bigint" || String(value).length <= 11 ? String(value) : String(Number(value.toPrecision(digits)));
}

/** All the scalars in `bytes`. Too few bytes for one are shown in hexadecimal. */
function valueText(bytes, scalar, digits = 7) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const count = Math.floor(bytes.length / scalar.bytes);

    if (count === 0) return "0x" + [...bytes].reverse().map((byte) => byte.toString(16).padStart(2, "0")).join("");
    return range(count).map((i) => numberText(scalar.read(view, i * scalar.bytes), digits)).join(", ");
}

/** Whether each word is zero or a float of ordinary size. A small integer is a tiny float. */
function looksLikeFloats(bytes) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

    return bytes.length % 4 === 0 && range(bytes.length / 4).every((i) => {
        const size = Math.abs(view.getFloat32(4 * i, true));

        return size === 0 || (size > 1e-30 && (size < 1e30 || size === Infinity));
    });
}

/** The name of the scalar that those events most likely move. */
function guessScalar(events) {
    const told = events.find((event) => event.typeName);
    const sample = events.filter(hasValues).slice(0, 64);

    if (told) return told.typeName;
    if (sample.length > 0 && sample.every((event) => event.bytes >= 4 && looksLikeFloats(event.values))) return "float";
    return { 1: "byte", 2: "short", 8: "long" }[events[0].scalarBytes] ?? "int";
}

