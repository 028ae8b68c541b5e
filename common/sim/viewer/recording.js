// Reads the JSON of replay/export.c, and groups each block's events into steps.
//
// A *step* is what one warp does on one source line, or the opening of a barrier. The page shows the
// state just after a step.

const WARP_SIZE = 32;
const MAX_MOVES_IN_STEP = 3;

/** A program that has crashed may have left no data, or half of it. */
function readData(id) {
    try {
        return JSON.parse(byId(id).textContent) ?? {};
    } catch {
        return {};
    }
}

const about = readData("about");
const run = readData("run");
const recording = run.recording ?? { blocks: [], reports: [], copies: [], files: [], launchCount: 0, droppedBlocks: 0 };

const lanesOf = (mask) => range(WARP_SIZE).filter((lane) => (mask >>> lane) & 1);
const volume = (size) => size[0] * size[1] * size[2];

function readEvent(block, [time, kind, warp, active, pc, file, line, callingLine, array, bytes, typeName, scalarBytes, places, hex]) {
    const event = { block, time, kind, warp, active, pc, file, line, callingLine };

    if (places === undefined) return event;
    return Object.assign(event, {
        bytes, typeName, scalarBytes, places,
        lanes: lanesOf(active),
        array: kind === "shuffle" ? undefined : block.arrays[array],
        values: Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16)),
    });
}

function groupIntoSteps(block) {
    const steps = [];

    for (const event of block.events) {
        const last = steps.at(-1);
        const standsAlone = event.kind === "barrier" || event.kind === "gap";
        const moves = last?.events.filter((each) => each.places).length;
        // An unrolled loop runs one line many times over, with nothing to tell its turns apart.
        const isFull = event.places && moves >= (event.kind === "shuffle" ? 1 : MAX_MOVES_IN_STEP);

        if (standsAlone || isFull || event.kind === "line" || last?.kind !== "line" || last.warp !== event.warp)
            steps.push({ ...event, kind: standsAlone ? event.kind : "line", index: steps.length, events: [] });
        event.step = steps.at(-1);
        event.step.events.push(event);
        event.step.time = event.time;
    }
    return steps;
}

for (const block of recording.blocks) {
    block.events = block.events.map((event) => readEvent(block, event));
    block.steps = groupIntoSteps(block);
    block.warpCount = Math.ceil(volume(block.blockSize) / WARP_SIZE);
    block.isCut = block.events.some((event) => event.kind === "gap");
}

const blocks = recording.blocks.filter((block) => block.steps.length > 0);
const allSteps = blocks.flatMap((block) => block.steps);

/** "3" or "(3, 1)", as the simulator's reports have it. */
function indexText(index, size) {
    const dimensions = size[2] > 1 ? 3 : size[1] > 1 ? 2 : 1;

    return dimensions === 1 ? `${index[0]}` : `(${index.slice(0, dimensions).join(", ")})`;
}

function threadText(block, thread) {
    const [width, height] = block.blockSize;
    const index = [thread % width, Math.floor(thread / width) % height, Math.floor(thread / width / height)];

    return `thread ${indexText(index, block.blockSize)}`;
}

const blockText = (block) => `block ${indexText(block.index, block.gridSize)}`;

function launchText(block) {
    const sizes = [block.gridSize, block.blockSize].map((size) => indexText(size, size));

    return `${recording.launchCount > 1 ? `launch ${block.launch}, ` : ""}${block.kernel}<<<${sizes.join(", ")}>>>`;
}

/** "line 12", with the file's name if the recording has several, and the caller of an inlined function. */
function lineText({ file, line, callingLine }) {
    const name = recording.files[file]?.name.split("/").at(-1);

    if (name === undefined) return "an unknown line";
    return `${recording.files.length > 1 ? `${name}:` : "line "}${line}${callingLine ? ` (called from ${callingLine})` : ""}`;
}

/** Where each warp stands after that step: its last step, and whether it waits or has ended. */
function warpsAfter(step) {
    const threads = volume(step.block.blockSize);
    const warps = range(step.block.warpCount).map((warp) => ({
        existing: 2 ** Math.min(WARP_SIZE, threads - warp * WARP_SIZE) - 1, ended: 0, waiting: 0,
    }));

    for (const event of step.block.events) {
        const warp = warps[event.warp];

        if (event.time > step.time) break;
        if (event.kind === "line") warp.last = event;
        if (event.kind === "wait") warp.waiting |= event.active;
        if (event.kind === "exit") warp.ended |= event.active;
        if (event.kind === "line") warp.waiting &= ~event.active;
        if (event.kind === "barrier") lanesOf(event.active).forEach((released) => (warps[released].waiting = 0));
    }
    return warps;
}

/** The event of a thread that a report names, or nothing if the recording has lost it. */
function eventOf(report, who) {
    const block = blocks.find((block) => block.launch === report.launch && block.number === who.block);
    const lane = who.thread % WARP_SIZE;
    const own = (block?.events ?? []).filter((event) => event.kind !== "barrier" && event.time <= report.time
        && event.warp === Math.floor(who.thread / WARP_SIZE) && (event.active >>> lane) & 1);
    const touchesAddress = (event) => {
        const offset = BigInt(report.address) - BigInt(event.array.address);

        return Math.abs(Number(offset) - event.places[event.lanes.indexOf(lane)]) < Math.max(event.bytes, 16);
    };

    if (report.address !== "0")
        return own.findLast((event) => event.pc === who.pc && event.array && touchesAddress(event));
    return own.findLast((event) => event.pc === who.pc && event.kind !== "line")
        ?? own.findLast((event) => event.file === who.where[0] && event.line === who.where[1]);
}

