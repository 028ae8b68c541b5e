// Draws the arrays as grids, and the accesses of the chosen cell.

const MAX_ROWS = 72;
const MAX_COLUMNS = 66;
const MAX_LISTED_ACCESSES = 200;

/** All of a short side. Of a long one, the nearest to `focus` among those that are `touched`. */
function shownOf(count, touched, focus, most) {
    if (count <= most) return range(count);

    const all = [...new Set([...touched, focus])].sort((a, b) => a - b);
    const first = Math.max(0, Math.min(all.indexOf(focus) - most / 2, all.length - most));

    return all.slice(first, first + most);
}

/** Adds `null` wherever the numbers skip some. */
const withGaps = (numbers, count) => [...numbers, count]
    .flatMap((number, i) => (number > (numbers[i - 1] ?? -1) + 1 ? [null, number] : [number])).slice(0, -1);

function cellsTouchedBy(memory, events) {
    return new Set(events.filter((event) => event.array?.memory === memory)
        .flatMap((event) => event.lanes.flatMap((_, i) => memory.cellsOf(event, i)))
        .filter((cell) => cell >= 0 && cell < memory.cellCount));
}

function drawCell(memory, cell, loading, storing) {
    const { bytes, isWritten } = memory.cellAfter(cell, view.step);
    const { pitch = 1, padding = 0 } = memory.layout ?? {};
    const className = classes({
        written: isWritten, loading: loading.has(cell), storing: storing.has(cell),
        wrong: memory.wantedAt(cell) !== undefined, padding: cell % pitch >= pitch - padding,
        chosen: view.memory === memory && view.cell === cell,
    });
    const text = bytes ? valueText(bytes, memory.type.scalar, 4) : memory.wantedAt(cell) !== undefined ? "?" : "";

    return element("td", { className, title: memory.cellText(cell), onclick: () => show({ memory, cell }) }, text);
}

function drawTable(memory) {
    const { columns, cellCount } = memory;
    const loading = cellsTouchedBy(memory, view.step.events.filter((event) => event.kind === "load"));
    const storing = cellsTouchedBy(memory, view.step.events.filter(isWrite));

    if (memory.touched?.block !== view.step.block || memory.touched.type !== memory.type)
        memory.touched = { block: view.step.block, type: memory.type, cells: [...cellsTouchedBy(memory, view.step.block.events)] };

    const touched = memory.touched.cells;
    const isJustChosen = view.memory === memory && view.isCellNew;
    const focus = isJustChosen ? view.cell : [...storing, ...loading][0] ?? memory.focus ?? touched[0] ?? 0;
    const rowOf = (cell) => Math.floor(cell / columns);
    const rowCount = rowOf(cellCount - 1) + 1;
    const rows = withGaps(shownOf(rowCount, touched.map(rowOf), rowOf(focus), MAX_ROWS), rowCount);
    const shown = withGaps(shownOf(columns, touched.map((cell) => cell % columns), focus % columns, MAX_COLUMNS), columns);
    const heading = (text) => element("th", {}, text ?? "…");

    memory.focus = focus;
    return element("table", {},
        element("tr", {}, heading(""), shown.map((column) => heading(column === null || memory.isMatrix ? column : `+${column}`))),
        rows.map((row) => element("tr", {},
            heading(row === null ? null : memory.isMatrix ? `row ${row}` : row * columns),
            row !== null && shown.map((column) => column === null ? heading()
                : row * columns + column < cellCount && drawCell(memory, row * columns + column, loading, storing)))));
}

/** An array's heading and controls are made once, so that they keep the keyboard's focus. */
function sectionOf(memory) {
    const redraw = (change) => (event) => {
        change(event.target);
        memory.focus = undefined;
        show(view.memory === memory ? { memory: undefined } : {});
    };
    const types = element("select", { onchange: redraw((select) => memory.setType(select.value)) },
        Object.keys(TYPES).map((name) => element("option", { selected: name === memory.typeName }, name)));

    memory.columnsInput = element("input", { type: "number", min: 1, onchange: redraw((input) => {
        memory.columns = Math.max(1, Math.floor(input.value) || 1);
        memory.isMatrix = true;
    }) });
    memory.box = element("div", { className: "grid scrolls" });
    memory.title = element("span", {});
    return element("section", {},
        element("h2", {}, memory.title, element("label", {}, "type ", types), element("label", {}, "columns ", memory.columnsInput)),
        memory.box);
}

function drawArrays() {
    const own = view.step.block.arrays.map((array) => array.memory).filter((memory) => memory.events.length > 0);
    // The data flow from top to bottom: arrays that are only read, shared memory, and then the rest.
    // Only the array at which the page opens comes before them all.
    const rank = (memory) => (memory.rank ??= memory === view.memory ? -1 : memory.array.isShared ? 1 : memory.events.some(isWrite) ? 2 : 0);
    const shown = [...new Set([...own, ...(view.memory ? [view.memory] : [])])]
        .sort((a, b) => rank(a) - rank(b) || Number(BigInt(a.array.address) - BigInt(b.array.address)));
    const sections = shown.map((memory) => (memory.section ??= sectionOf(memory)));

    if (sections.length !== byId("arrays").children.length || sections.some((section) => !section.isConnected))
        fill(byId("arrays"), sections);
    for (const memory of shown) {
        fill(memory.title, memory.name, element("span", { className: "aside" },
            ` ${plural(memory.cellCount, "element")} in ${memory.array.isShared ? "shared" : "global"} memory`));
        memory.columnsInput.value = memory.columns;
        fill(memory.box, drawTable(memory));
        reveal(memory.box, (view.isCellNew && memory.box.querySelector(".chosen")) || memory.box.querySelector(".storing, .loading"));
    }
}

const VERBS = { load: "reads", store: "writes", atomic: "updates it to", copy: "starts a copy to it" };

function drawAccess(memory, { event, i }) {
    const { block, step } = event;
    const bytes = memory.bytesFrom(view.cell, [{ event, i }]) ?? event.values.subarray(i * event.bytes, (i + 1) * event.bytes);
    const thread = `${event.unit ? `${event.unit} for ` : ""}${threadText(block, threadOf(event, i))}`;
    const barriers = block.steps.filter((each) => each.kind === "barrier" && each.index < step.index).length;

    return element("tr", { className: classes({ current: step === view.step, later: event.time > view.step.time }) },
        element("td", {}, link(`${recording.launchCount > 1 ? `launch ${block.launch}, ` : ""}${blockText(block)}, ${thread}`,
            () => show({ step }))),
        element("td", {}, `${VERBS[event.kind]} ${hasValues(event) ? valueText(bytes, memory.type.scalar) : ""}`),
        element("td", {}, `at ${lineText(event)}`),
        element("td", {}, !block.isCut && `after ${plural(barriers, "barrier")}`));
}

function drawChosenCell() {
    const { memory, cell } = view;

    if (!memory) return fill(byId("cell"), element("h2", { className: "aside" }, "Choose a cell to see who writes it and who reads it."));

    const accesses = memory.accessesOf(cell);
    const past = accesses.filter(({ event }) => event.time <= view.step.time).length;
    const first = Math.max(0, Math.min(past - MAX_LISTED_ACCESSES / 2, accesses.length - MAX_LISTED_ACCESSES));
    const listed = accesses.slice(first, first + MAX_LISTED_ACCESSES);
    const writes = accesses.filter(({ event }) => isWrite(event)).length;
    const reads = accesses.filter(({ event }) => event.kind === "load").length;
    const wanted = memory.wantedAt(cell);
    const box = element("div", { className: "scrolls" }, element("table", {}, listed.map((access) => drawAccess(memory, access))));

    fill(byId("cell"),
        element("h2", {}, `Chosen: ${memory.cellText(cell)} of ${memory.name} `, element("span", { className: "aside" },
            `${plural(writes, "write")} and ${plural(reads, "read")} recorded`,
            listed.length < accesses.length && `, of which the nearest ${listed.length} are listed`)),
        wanted !== undefined && element("p", {}, `It ends up wrong, and should have ${wanted}.`),
        listed.length > 0 && box);
    reveal(box, box.querySelector(".current"));
}

