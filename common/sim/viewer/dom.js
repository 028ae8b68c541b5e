// Helpers for building the page. Text goes in as text nodes only, so source and output stay text.
"use strict";

const byId = (id) => document.getElementById(id);

/** A new element. A child may be a node, a string, an array of children, or nothing. */
function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);

    fill(made, ...children);
    return made;
}

function fill(parent, ...children) {
    parent.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

const link = (text, onclick) => element("button", { className: "link", onclick }, text);

/** The names whose value is true, as the `className` of an element. */
const classes = (names) => Object.keys(names).filter((name) => names[name]).join(" ");

const range = (count) => Array.from({ length: count }, (_, i) => i);

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Scrolls `box` alone, and not the window, until `inner` is in sight. */
function reveal(box, inner) {
    if (!inner) return;

    const outer = box.getBoundingClientRect();
    const part = inner.getBoundingClientRect();
    const margin = 30; // For the headings that stick to a grid's edges.

    if (part.top < outer.top + margin || part.bottom > outer.bottom - margin)
        box.scrollTop += part.top - outer.top - outer.height / 2;
    if (part.width < outer.width / 2 && (part.left < outer.left + 2 * margin || part.right > outer.right))
        box.scrollLeft += part.left - outer.left - outer.width / 2;
}

