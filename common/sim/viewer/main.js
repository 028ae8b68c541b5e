// The reports, the controls, and where the page opens.

const CUT_BLOCK = `A replay has at most ${recording.limit} events of one block: lines, accesses and barriers. This block has `
    + "more, so only its start and its end are here. After the cut, a cell may show a value from before it. Try a smaller size.";

/** What is shown: a `step`, and perhaps a `cell` of a `memory`, or another `file` than the step's. */
const view = {};

/** The events and lanes that the reports name. */
const blamedEvents = [];

function show(change) {
    const blockBefore = view.step?.block;

    Object.assign(view, change, { isCellNew: change.cell !== undefined, file: change.file });

    const { block, index } = view.step;
    const warps = warpsAfter(view.step);

    if (block !== blockBefore) {
        byId("block").value = blocks.indexOf(block);
        byId("slider").max = block.steps.length - 1;
        fill(byId("follow"), element("option", { value: "" }, "all warps"),
            range(block.warpCount).map((warp) => element("option", { value: warp }, `only warp ${warp}`)));
    }
    byId("slider").value = index;
    byId("back").disabled = byId("back-barrier").disabled = index === 0;
    byId("forward").disabled = byId("forward-barrier").disabled = index + 1 === block.steps.length;
    fill(byId("position"), `step ${index + 1} of ${block.steps.length}`);
    drawSource(warps);
    drawWarps(warps);
    drawStep();
    // The panel never shrinks, or the arrays below it would jump at every step.
    byId("step").style.minHeight = `${byId("step").offsetHeight}px`;
    drawChosenCell();
    drawArrays();
}

const isFollowed = (step) => byId("follow").value === "" || step.kind !== "line" || step.warp === Number(byId("follow").value);

/** Goes to the nearest step in that direction which is `wanted`, or else to the furthest that is followed. */
function move(direction, wanted) {
    const { block: { steps }, index } = view.step;
    const ahead = direction > 0 ? steps.slice(index + 1) : steps.slice(0, index).reverse();
    const step = ahead.find(wanted) ?? ahead.findLast(isFollowed);

    if (step) show({ step });
}

/** Goes to that line's next step in this block, or else to its first in any block. */
function goToLine(file, line) {
    const isThere = (step) => step.file === file && step.line === line;
    const here = view.step.block.steps.filter((step) => isThere(step) && isFollowed(step));
    const step = here.find((step) => step.index > view.step.index) ?? here[0] ?? allSteps.find(isThere);

    if (step) show({ step });
}

function connectControls() {
    const byLine = (direction) => move(direction, isFollowed);
    const byBarrier = (direction) => move(direction, (step) => step.kind !== "line");

    fill(byId("block"), blocks.map((block, i) => element("option", { value: i }, `${launchText(block)}, ${blockText(block)}`)));
    byId("block").onchange = (event) => show({ step: blocks[event.target.value].steps[0] });
    fill(byId("file"), recording.files.map(({ name }, i) => element("option", { value: i }, name)));
    byId("file").onchange = (event) => show({ file: Number(event.target.value) });
    byId("slider").oninput = (event) => show({ step: view.step.block.steps[event.target.value] });
    byId("back").onclick = () => byLine(-1);
    byId("forward").onclick = () => byLine(1);
    byId("back-barrier").onclick = () => byBarrier(-1);
    byId("forward-barrier").onclick = () => byBarrier(1);
    document.onkeydown = (event) => {
        const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];

        if (!direction || event.altKey || event.metaKey || event.target.type === "number") return;
        event.preventDefault();
        (event.shiftKey ? byBarrier : byLine)(direction);
    };
}

/** The view of a thread that a report names, and words for it. `change` is missing if it was not recorded. */
function accusation(report, who) {
    const event = eventOf(report, who);
    const lane = who.thread % WARP_SIZE;

    if (!event)
        return { text: `thread number ${who.thread} of block number ${who.block}, at ${lineText({ file: who.where[0], line: who.where[1] })}` };
    blamedEvents.push({ event, lane });

    const memory = event.kind === "fault" ? undefined : event.array?.memory;
    const cell = memory?.cellAt(Number(BigInt(report.address) - BigInt(event.array.address)));
    const does = { load: "reads", store: "writes", atomic: "updates", copy: "copies to" }[event.kind];
    const isOfCell = memory && report.address !== "0";

    return {
        text: `${blockText(event.block)}, ${threadText(event.block, who.thread)}`
            + `${isOfCell ? ` ${does} ${memory.cellText(cell)} of ${memory.name}` : ""} at ${lineText(event)}`,
        change: isOfCell ? { step: event.step, memory, cell } : { step: event.step },
    };
}

/** The last write of the wrong output, or else the end of the last block that touches its array. */
function wrongOutputView() {
    const { memory, offset } = wrongOutput;
    const cell = memory.cellAt(offset);
    const write = memory.accessesOf(cell).findLast(({ event }) => isWrite(event));

    if (write) blamedEvents.push({ event: write.event, lane: write.event.lanes[write.i] });
    return {
        text: `${memory.cellText(cell)} of ${memory.name}, ${write ? "where it is last written" : "which no recorded thread writes"}`,
        change: { step: (write?.event ?? memory.events.at(-1)).step, memory, cell },
    };
}

/** Draws the failures and what was left out, and returns the view at which the page opens. */
function drawReports() {
    const failure = run.failure ?? about.verdict;
    const failures = recording.reports.map((report) => ({
        text: run.failure ?? report.text, // A step ends at its first report, to which the verifier may have added.
        places: report.rival
            ? [["The earlier access", accusation(report, report.rival)], ["The later access", accusation(report, report.who)]]
            : [["Go there", accusation(report, report.who)]],
    }));

    if (failure && !failures.some(({ text }) => text === failure))
        failures.push({ text: failure, places: wrongOutput ? [["Go there", wrongOutputView()]] : [] });

    const notices = [
        blocks.length === 0 && "There is nothing to step through, since no kernel has run.",
        blocks.length > 0 && run.shape && !run.failure && about.verdict?.startsWith("at shape")
            && `That failure could not be recorded. The call below, at the shape ${run.shape}, is right.`,
        blocks.length > 0 && !failure && (run.shape ? "This call is right, and draws no report." : "This run has drawn no report."),
        run.wrongAddress && !wrongOutput && blocks.length > 0
            && "No recorded thread touches the array of that output, or no copy brings that element back to the host.",
        recording.droppedBlocks > 0 && `This run is too long to show whole. A replay keeps blocks until it has ${recording.limit} events, and after `
            + `that only those that a report or a wrong output names. It leaves out ${plural(recording.droppedBlocks, "block")}, with their accesses.`,
        blocks.some((block) => block.isCut) && CUT_BLOCK.replace("This block has", "A block here has"),
    ];
    fill(byId("reports"),
        failures.map(({ text, places }) => element("div", { className: "report" }, text, places.map(([label, { text, change }]) =>
            change ? link(`${label}: ${text}`, () => show(change)) : element("p", {}, `${label}: ${text}. It is in a part that was left out.`)))),
        notices.map((text) => text && element("div", { className: "notice" }, text)));
    return failures[0]?.places.findLast(([, { change }]) => change)?.[1].change;
}

/** A block of the kernel that does the most, and not of one that only prepares for it. */
function mainBlock() {
    const busiest = blocks.reduce((most, block) => (block.steps.length > most.steps.length ? block : most));

    return blocks.find((block) => block.kernel === busiest.kernel);
}

document.title = `Replay of ${about.heading}`;
fill(byId("heading"), `Replay: ${about.heading}${run.shape ? `, at the ${run.failure ? "smallest failing " : ""}shape ${run.shape}` : ""}`);

const opening = drawReports();
if (blocks.length > 0) {
    byId("replay").hidden = false;
    connectControls();
    show(opening ?? { step: mainBlock().steps[0] });
}
