# Reads the table that describe.sh prints. Command 0 is the program itself. Command c has the
# options first[c] to last[c].
BEGIN { FS = "\t"; commands = -1 }

NR == FNR && $1 == "command" {
    commands++
    command[commands] = $2; usage[commands] = $3; summary[commands] = $4
    first[commands] = options + 1; last[commands] = options
}

NR == FNR && $1 == "option" {
    last[commands] = ++options
    name[options] = $3; help[options] = $4; letter[options] = $5
    value[options] = $6; choices[options] = $7
}

NR == FNR { next }

function takes_path(o) { return value[o] ~ /^(PATH|FILE|DIR|FOLDER)$/ }

# Puts a backslash before each of these characters.
function escaped(text, characters,    result, i) {
    for (i = 1; i <= length(text); i++)
        result = result (index(characters, substr(text, i, 1)) ? "\\" : "") substr(text, i, 1)
    return result
}
