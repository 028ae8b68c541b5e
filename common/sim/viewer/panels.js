// Draws the source, the warps, and what the lanes do in the current step.

/** "0-3,7". */
function warpsText(warps) {
    return warps.map((warp, i) => (warps[i - 1] !== warp - 1 ? `${i > 0 ? "," : ""}${warp}` : warps[i + 1] !== warp + 1 ? `-${warp}` : "")).join("");
}

function drawSource(warps) {
    const { step } = view;
    const file = view.file ?? (step.kind === "gap" ? step.block.steps[0].file : step.file);
    const lines = recording.files[file]?.lines ?? ["This kernel was compiled without its source lines, so only its accesses can be shown."];
    const running = new Set(allSteps.filter((each) => each.file === file).map((each) => each.line));
    const blamed = recording.reports.flatMap((report) => [report.who, report.rival])
        .filter((who) => who?.where[0] === file).map((who) => who.where[1]);

    byId("file").value = file;
    fill(byId("source"), lines.map((text, i) => {
        const line = i + 1;
        const here = range(warps.length).filter((warp) => isRunning(warps[warp]) && warps[warp].last.file === file && warps[warp].last.line === line);
        const className = classes({ line: true, current: step.file === file && step.line === line, runs: running.has(line), blamed: blamed.includes(line) });

        return element("div", { className, onclick: () => goToLine(file, line) },
            element("span", { className: "here", title: here.length > 0 ? `warps ${warpsText(here)}` : "" }, here.length > 0 && `w${warpsText(here)}`),
            element("span", { className: "number" }, line), element("code", {}, text));
    }));
    reveal(byId("source"), byId("source").querySelector(".current"));
}

const hasEnded = (warp) => warp.ended >>> 0 === warp.existing;
const isRunning = (warp) => warp.last !== undefined && !hasEnded(warp);

function warpState(warp) {
    const waiting = lanesOf(warp.waiting).length;
    const ended = lanesOf(warp.ended).length;

    if (warp.last === undefined) return "not started";
    if (hasEnded(warp)) return "ended";
    return [waiting > 0 && (waiting + ended === lanesOf(warp.existing).length ? "at the barrier" : `${waiting} at the barrier`),
        ended > 0 && `${ended} ended`].filter(Boolean).join(", ");
}

function drawWarps(warps) {
    fill(byId("warps"), element("table", {}, warps.map((warp, index) =>
        element("tr", { className: classes({ current: view.step.kind === "line" && view.step.warp === index }) },
            element("td", {}, `warp ${index}`),
            element("td", {}, warp.last && link(lineText(warp.last), () => show({ step: warp.last.step }))),
            element("td", { title: plural(lanesOf(warp.last?.active).length, "active lane") }, range(WARP_SIZE).map((lane) => element("span", {
                className: classes({ lane: true, active: (warp.last?.active >>> lane) & 1, absent: !((warp.existing >>> lane) & 1) }),
            }))),
            element("td", {}, warpState(warp))))));
    reveal(byId("warps"), byId("warps").querySelector(".current"));
}

const ACTIONS = {
    load: "Load from", store: "Store to", atomic: "Atomic update of",
    copy: "Asynchronous copy to", fault: "Refused access to",
};

/** One column of an access's table: the lane, its place and its value. */
function laneCells(event, i, scalar) {
    const lane = event.lanes[i];
    const memory = event.array?.memory;
    const place = event.places[i];
    const isOutside = memory ? place < 0 || place + event.bytes > memory.array.bytes || place % event.bytes !== 0
        : !event.lanes.includes(place);
    const isBlamed = blamedEvents.some((blamed) => blamed.event === event && blamed.lane === lane);
    const hasValue = event.kind !== "copy" && event.kind !== "fault" && !isOutside;
    const cell = memory && !isOutside ? memory.cellAt(place) : undefined;
    const properties = {
        className: classes({ [event.kind]: true, outside: isOutside, chooses: cell !== undefined }),
        onclick: () => cell !== undefined && show({ memory, cell }),
    };

    return [
        element("td", { className: classes({ blamed: isBlamed }) }, lane),
        element("td", properties, memory ? memory.cellAt(place) : place),
        element("td", properties, hasValue && valueText(event.values.subarray(i * event.bytes, (i + 1) * event.bytes), scalar, 4).replaceAll(", ", "\n")),
    ];
}

function drawLanes(event) {
    const memory = event.array?.memory;
    const scalar = memory?.type.scalar ?? SCALARS[guessScalar([event])];
    const columns = event.lanes.map((_, i) => laneCells(event, i, scalar));
    const names = memory ? ["lane", "element", event.kind === "atomic" ? "is then" : "value"] : ["lane", "from lane", "gets"];
    const across = WARP_SIZE / 2;

    return [
        element("p", {}, memory ? `${ACTIONS[event.kind]} ${memory.name}, whose elements are ${memory.typeName}. Each lane takes ${plural(event.bytes, "byte")}:` : "Shuffle:"),
        element("div", { className: "lanes" }, element("table", {}, range(Math.ceil(columns.length / across)).map((band) =>
            names.map((name, row) => element("tr", {}, element("th", {}, name),
                columns.slice(band * across, (band + 1) * across).map((cells) => cells[row])))))),
    ];
}

const UNIT_ACTIONS = { load: "reads", copy: "will write", store: "writes", atomic: "updates", fault: "is refused" };

/** TMA and wgmma move whole tiles, so they get one sentence for each array, and the grids show the rest. */
function drawTiles(events) {
    const totals = new Map();

    for (const { unit, kind, array, lanes, bytes } of events) {
        const owner = array.isShared && array.owner !== view.step.block.number ? " in another block" : "";
        const key = JSON.stringify([`${unit} ${UNIT_ACTIONS[kind]}`, `${array.memory.name}${owner}`]);

        totals.set(key, (totals.get(key) ?? 0) + lanes.length * bytes);
    }
    return [...totals].map(([key, bytes]) => element("p", {}, `${JSON.parse(key).join(` ${plural(bytes, "byte")} of `)}.`));
}

function drawStep() {
    const { step } = view;
    const moves = step.events.filter((event) => event.places);
    const tiles = drawTiles(moves.filter((event) => event.unit));
    const has = (kind) => step.events.some((event) => event.kind === kind);
    const first = step.warp * WARP_SIZE;

    if (step.kind === "gap")
        return fill(byId("step"), element("h2", {}, "Steps are left out here"), element("p", {}, CUT_BLOCK));
    if (step.kind === "barrier")
        return fill(byId("step"), element("h2", {}, `The barrier at ${lineText(step)} opens`),
            element("p", {}, "All threads that it waits for have arrived. The arrays below are what they see from here on."));
    if (step.kind === "landing")
        return fill(byId("step"), element("h2", {}, `The copy of ${lineText(step)} lands`), tiles,
            element("p", {}, "A copy lands here as late as it may on a card: when a thread waits for it, or its block ends."));
    fill(byId("step"),
        element("h2", {}, `Warp ${step.warp} runs ${lineText(step)}, with ${plural(lanesOf(step.active).length, "active lane")} `,
            element("span", { className: "aside" }, `Its lane 0 is ${threadText(step.block, first)}.`)),
        moves.filter((event) => !event.unit).map(drawLanes),
        tiles,
        has("wait") && element("p", {}, "These lanes now wait at the barrier."),
        has("exit") && element("p", {}, "Lanes end here."),
        step.events.length === 1 && moves.length === 0 && element("p", { className: "aside" }, "It touches neither shared nor global memory in this step."));

    const blamed = byId("step").querySelector(".blamed");
    if (blamed) [blamed.closest(".lanes"), byId("step")].forEach((box) => reveal(box, blamed));
}

