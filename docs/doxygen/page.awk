# Turns a page as GitHub reads it into one as Doxygen does: its labels, links and folds.

function slug(text) {
    gsub(/\]\([^)]*\)/, "", text)
    text = tolower(text)
    gsub(/×/, "", text)
    gsub(/[^a-z0-9 -]/, "", text)
    gsub(/ /, "-", text)
    return text
}

# From the course's root, for a path that is relative to this page.
function resolved(path) {
    path = folder path
    while (sub(/[^\/.]+\/\.\.\//, "", path)) {}
    return path
}

function label(page, section) {
    page = page (section == "" ? "" : "_" section)
    gsub(/[^A-Za-z0-9]/, "_", page)
    return page == "README_md" ? "index" : page
}

function link(text, target,    parts) {
    if (target ~ /^http/)
        return "[" text "](" target ")"
    gsub(/`/, "", text)
    split(target, parts, "#")
    if (parts[1] == "" || parts[1] ~ /\.md$/)
        return "[" text "](@ref " label(parts[1] == "" ? page : resolved(parts[1]), parts[2]) ")"
    # Data, scripts and the licence are not part of the manual.
    return target ~ /\.(c|h|cu|cuh)$/ ? "[" text "](@ref " resolved(target) ")" : text " (`" resolved(target) "`)"
}

# Doxygen takes ** for bold only between words, and not inside a number such as 1**00**1, nor
# round a code span. It takes <b> anywhere. Bold text and code spans may run on to the next line.
function with_bold_tags(text,    tagged, mark) {
    for (tagged = ""; match(text, /`+|\*\*/); text = substr(text, RSTART + RLENGTH)) {
        mark = substr(text, RSTART, RLENGTH)
        if (mark != "**")
            is_in_span = !is_in_span
        else if (!is_in_span)
            mark = (is_bold = !is_bold) ? "<b>" : "</b>"
        tagged = tagged substr(text, 1, RSTART - 1) mark
    }
    return tagged text
}

FNR == 1 {
    page = index(FILENAME, ENVIRON["PWD"] "/") == 1 ? substr(FILENAME, length(ENVIRON["PWD"]) + 2) : FILENAME
    folder = page
    sub(/[^\/]*$/, "", folder)
}

# Doxygen colours CUDA as the C++ that it is.
/^```cuda/ { sub(/cuda/, "cpp") }
/^ *```/ { is_code = !is_code }
is_code || /^ *```/ { print; next }
/^<!-- / { next }
/^<\/?details>/ { print "\n\\htmlonly " $0 " \\endhtmlonly\n"; next }
/^!\[/ { sub(/\]\(.*\//, "]("); sub(/^!\[[^]]*\]/, "![]"); print; next }

# An indented paragraph is code, and keeps its asterisks.
/^$/ { is_in_prose = is_in_span = is_bold = 0 }
!/^(    |$)/ { is_in_prose = 1 }
is_in_prose { $0 = with_bold_tags($0) }

# Between single backticks, Doxygen would take an apostrophe for the end of a quotation.
/`.*'.*`/ { gsub(/`/, "``") }

{
    heading = /^#/ ? slug(substr($0, index($0, " ") + 1)) : ""
    done = ""
    for (rest = $0; match(rest, /\[[^][]+\]\([^)]+\)/); rest = substr(rest, start + size)) {
        start = RSTART
        size = RLENGTH
        split(substr(rest, start + 1, size - 2), halves, /\]\(/)
        # A heading cannot hold a link, so it follows on a line of its own.
        if (heading != "")
            below = link("The code", halves[2])
        done = done substr(rest, 1, start - 1) (heading != "" ? halves[1] : link(halves[1], halves[2]))
    }
    if (heading == "") {
        print done rest
        next
    }
    gsub(/`/, "", rest)
    print done rest " {#" (page == "README.md" && /^# / ? "mainpage" : label(page, /^# / ? "" : heading)) "}\n\n" below
    below = ""
}
