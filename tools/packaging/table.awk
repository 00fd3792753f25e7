# Reads what describe.sh prints. Command 0 is the program itself. Command c has the options first[c]
# to last[c]. An option's line is laid out by options_write_help.
BEGIN { commands = -1 }

NR == FNR {
    if ($1 == "@command") {
        command[++commands] = $2; summary[commands] = listed[$2]
        first[commands] = options + 1; last[commands] = options
        getline; usage[commands] = substr($0, length("Usage: ") + 1)
    } else if ($1 == "@rules") in_rules = 1
    else if (in_rules && /^[a-z][a-z0-9-]*  /) rules = rules " " $1
    else if (/^  (-.,|   ) --/) read_option(last[commands] = ++options)
    else if (/^  [a-z]+  /) { split($0, columns, /  +/); listed[$1] = columns[3] }
    next
}

function read_option(o,    label) {
    if ($1 !~ /^--/) letter[o] = substr($1, 2, 1)
    if (split(substr($0, 9), columns, /  +/) < 2) { getline; sub(/^ +/, ""); columns[2] = $0 }
    split(columns[1], label, " ")
    name[o] = label[1]; value[o] = label[2]; help[o] = columns[2]
}

function choices(o,    words) {
    words = value[o]
    return gsub(/\|/, " ", words) ? words : words == "RULE" ? substr(rules, 2) : ""
}

function takes_path(o) { return value[o] ~ /^(PATH|FILE|DIR|FOLDER)$/ }

# Puts a backslash before each of these characters.
function escaped(text, characters,    result, i) {
    for (i = 1; i <= length(text); i++)
        result = result (index(characters, substr(text, i, 1)) ? "\\" : "") substr(text, i, 1)
    return result
}
