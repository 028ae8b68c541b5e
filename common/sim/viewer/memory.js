// The arrays that the recorded blocks touch: their cells, each cell's accesses, and its value at any time.
//
// The recording has no copy of an array. A cell's value is that of its last access, or else of the next
// load, so a cell that no recorded thread touches has none.

const DEFAULT_COLUMNS = 16;

/** Where the device has a copy of that address of the host's. Any other address is returned as it is. */
function onDevice(address) {
    const copy = recording.copies.findLast(({ host, bytes }) => address >= BigInt(host) && address < BigInt(host) + BigInt(bytes));

    return copy ? address - BigInt(copy.host) + BigInt(copy.device) : address;
}

/** The verifier's descriptions of the step's arrays, by their addresses on the device. */
const layouts = new Map(Object.entries(run.layouts ?? {}).map(([address, layout]) => [String(onDevice(BigInt(address))), layout]));

/** The rows of an array that TMA or wgmma uses are this long, so that a swizzle shows in its columns. */
const SWIZZLE_LINE_BYTES = 128;

class Memory {
    constructor(array, block) {
        Object.assign(this, { array, block, events: [], layout: array.isShared ? undefined : layouts.get(array.address) });
    }

    /** Call this once all events are in. */
    chooseLayout() {
        this.events.sort((a, b) => a.time - b.time);

        const scalar = guessScalar(this.events);
        const narrowest = this.events.reduce((least, event) => Math.min(least, event.unit ? 1 : event.bytes), 16);
        const vector = `${scalar} × ${narrowest / SCALARS[scalar].bytes}`;

        this.setType(this.layout ? LAYOUT_TYPES[this.layout.type] : vector in TYPES ? vector : scalar);
    }

    setType(name) {
        this.typeName = name;
        this.type = TYPES[name];
        this.cellCount = Math.ceil(this.array.bytes / this.type.bytes);
        this.columns = this.naturalColumns();
        this.isMatrix = this.columns !== undefined;
        this.columns ??= Math.min(DEFAULT_COLUMNS / this.type.count, this.layout?.pitch ?? Infinity, this.cellCount);
        this.accessesByCell = undefined;
    }

    /** The length of a row, for an array that is a matrix or looks like a tile. */
    naturalColumns() {
        const [width, height] = this.block.blockSize;

        if (this.layout)
            return !this.layout.hasVectors && this.layout.pitch < this.cellCount ? this.layout.pitch : undefined;
        if (this.array.isShared && this.events.some((event) => event.unit)) return SWIZZLE_LINE_BYTES / this.type.bytes;
        if (this.array.isShared && height > 1)
            return [width + 1, width].find((columns) => this.cellCount % columns === 0 && this.cellCount > columns);
    }

    get name() {
        const { name, madeAt: [file, line], isShared, owner } = this.array;
        const variable = recording.files[file]?.lines[line - 1]?.match(/cuda\w+\(\s*(?:\(void\s*\*\*\)\s*)?&([\w.]+)\s*,/)?.[1];

        if (name === null) return variable ?? (file < 0 ? "an allocation" : `the allocation of ${lineText({ file, line })}`);
        return isShared && owner !== this.block.number ? `${name} of the block numbered ${owner}` : name;
    }

    cellAt(offset) {
        return Math.floor(offset / this.type.bytes);
    }

    /** The cells that lane number `i` of the event's active lanes touches. */
    cellsOf(event, i) {
        const first = this.cellAt(event.places[i]);

        return range(this.cellAt(event.places[i] + event.bytes - 1) - first + 1).map((k) => first + k);
    }

    cellText(cell) {
        const [row, column] = [Math.floor(cell / this.columns), cell % this.columns];
        const { pitch, hasVectors } = this.layout ?? {};

        if (hasVectors && pitch < this.cellCount)
            return `element ${cell} (element ${cell % pitch} of vector ${Math.floor(cell / pitch)})`;
        return this.isMatrix ? `element ${cell} (row ${row}, column ${column})` : `element ${cell}`;
    }

    /** In the order of time. Each is an event, and `i`, which counts among its active lanes. */
    accessesOf(cell) {
        if (!this.accessesByCell) {
            this.accessesByCell = new Map();
            for (const event of this.events.filter((event) => event.kind !== "fault"))
                for (let i = 0; i < event.lanes.length; i++)
                    for (const touched of this.cellsOf(event, i))
                        (this.accessesByCell.get(touched) ?? this.accessesByCell.set(touched, []).get(touched)).push({ event, i });
        }
        return this.accessesByCell.get(cell) ?? [];
    }

    /** The cell's bytes as those accesses have them, the first that covers a byte deciding. */
    bytesFrom(cell, accesses) {
        const bytes = new Uint8Array(this.type.bytes);
        let missing = 2 ** bytes.length - 1;

        for (const { event, i } of accesses) {
            for (let k = 0; k < bytes.length && hasValues(event); k++) {
                const within = cell * bytes.length + k - event.places[i];

                if (within >= 0 && within < event.bytes && (missing >> k) & 1) {
                    bytes[k] = event.values[i * event.bytes + within];
                    missing &= ~(1 << k);
                }
            }
            if (missing === 0) return bytes;
        }
    }

    /** The cell after that step: its `bytes` if they are known, and whether it `isWritten` by then. */
    cellAfter(cell, step) {
        const accesses = this.accessesOf(cell);
        const past = accesses.filter(({ event }) => event.time <= step.time).reverse();
        const inLaunch = ({ event }) => event.block.launch === step.block.launch;
        const future = accesses.slice(past.length).filter(inLaunch);
        const firstWrite = future.findIndex(({ event }) => isWrite(event));
        const nextLoads = firstWrite < 0 ? future : future.slice(0, firstWrite);
        const isWritten = past.some(({ event }) => isWrite(event));

        if (this.array.isShared && !isWritten && !step.block.isCut) return { isWritten };
        // The host may have changed the array between two launches, so the earlier ones come last.
        return { isWritten, bytes: this.bytesFrom(cell, [...past.filter(inLaunch), ...nextLoads, ...past]) };
    }

    /** What the cell should hold in the end, if it is an output that ends up wrong. */
    wantedAt(cell) {
        if (this !== wrongOutput?.memory) return undefined;

        const { scalar, count, bytes } = this.type;
        const parts = range(count).map((k) => run.wanted?.[cell * bytes + k * scalar.bytes]);

        if (parts.some((part) => part !== undefined))
            return parts.map((part, k) => part && (count > 1 ? `${part} in .${"xyzw"[k]}` : part)).filter(Boolean).join(" and ");
        return cell === this.cellAt(wrongOutput.offset) ? "another value" : undefined;
    }
}

const isWrite = (event) => event.kind === "store" || event.kind === "atomic";

/** Global arrays by their address; shared ones also by their launch and block. */
const memories = new Map();
for (const block of blocks) {
    for (const array of block.arrays) {
        const key = array.isShared ? `${block.launch} ${array.owner} ${array.address}` : array.address;

        if (!memories.has(key)) memories.set(key, new Memory(array, block));
        array.memory = memories.get(key);
    }
    for (const event of block.events) event.array?.memory.events.push(event);
}
for (const [key, memory] of memories) {
    if (memory.events.length > 0) memory.chooseLayout();
    else memories.delete(key); // Its events were in the part of a block that was cut.
}

/** The array and the offset of the wrong output that the verdict names, if a recorded block touches it. */
const wrongOutput = run.wrongAddress && [...memories.values()]
    .map((memory) => ({ memory, offset: Number(onDevice(BigInt(run.wrongAddress)) - BigInt(memory.array.address)) }))
    .find(({ memory, offset }) => !memory.array.isShared && offset >= 0 && offset < memory.array.bytes);

