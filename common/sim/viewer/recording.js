// Reads the JSON of replay/export.c, and groups each block's events into steps.
//
// A *step* is what one warp does on one source line, the opening of a barrier, or the landing of a
// copy of TMA. The page shows the state just after a step.
//
// An access of TMA or wgmma has a `unit`. Its `lanes` are pieces of memory, and one thread has started it.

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

function readEvent(block, [time, kind, warp, active, pc, file, line, callingLine, array, bytes, typeName, scalarBytes, places, hex, unit, startingLane]) {
    const event = { block, time, kind, warp, active, pc, file, line, callingLine };

    if (places === undefined) return event;
    return Object.assign(event, {
        bytes, typeName, scalarBytes, places, unit, startingLane,
        lanes: lanesOf(active),
        array: kind === "shuffle" ? undefined : block.arrays[array],
        values: Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16)),
    });
}

const hasValues = (event) => event.kind !== "copy" && event.values.length > 0;
const isLanding = (event) => event.unit === "TMA" && (event.kind === "store" || event.kind === "atomic");

/** The thread of an access's lane number `i`, counted among its active lanes. */
const threadOf = (event, i) => event.warp * WARP_SIZE + (event.unit ? event.startingLane : event.lanes[i]);

/** Whether the event belongs to the step before it. */
function continuesStep(event, last) {
    if (isLanding(event)) return last?.kind === "landing" && last.pc === event.pc && last.warp === event.warp;
    // One wgmma reads for all four warps of its warpgroup.
    if (event.unit) return last?.kind === "line" && last.line === event.line && last.warp >> 2 === event.warp >> 2;
    if (["barrier", "gap", "line"].includes(event.kind) || last?.kind !== "line" || last.warp !== event.warp) return false;

    // An unrolled loop runs one line many times over, with nothing to tell its turns apart.
    return !event.places || last.events.filter((each) => each.places).length < (event.kind === "shuffle" ? 1 : MAX_MOVES_IN_STEP);
}

function groupIntoSteps(block) {
    const steps = [];

    for (const event of block.events) {
        const kind = isLanding(event) ? "landing" : ["barrier", "gap"].includes(event.kind) ? event.kind : "line";
        const active = event.unit === "wgmma" ? 2 ** WARP_SIZE - 1 : event.unit ? 2 ** event.startingLane : event.active;

        if (!continuesStep(event, steps.at(-1))) steps.push({ ...event, kind, active, index: steps.length, events: [] });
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
    const warp = Math.floor(who.thread / WARP_SIZE);
    const isOwn = (event) => (event.unit === "wgmma" ? event.warp >> 2 === warp >> 2
        : event.warp === warp && (event.unit ? event.startingLane === lane : (event.active >>> lane) & 1));
    const own = (block?.events ?? []).filter((event) => event.kind !== "barrier" && event.time <= report.time && isOwn(event));
    const touchesAddress = (event) => {
        const offset = Number(BigInt(report.address) - BigInt(event.array.address));
        const places = event.unit ? event.places : [event.places[event.lanes.indexOf(lane)]];

        return places.some((place) => Math.abs(offset - place) < Math.max(event.bytes, 16));
    };

    if (report.address !== "0")
        return own.findLast((event) => event.pc === who.pc && event.array && touchesAddress(event));
    return own.findLast((event) => event.pc === who.pc && event.kind !== "line")
        ?? own.findLast((event) => event.file === who.where[0] && event.line === who.where[1]);
}

