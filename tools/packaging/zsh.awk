# Completion for zsh.
function quoted(text) { return "\"" escaped(text, "\"$`\\") "\"" }

function arguments(c, operands,    o, rest) {
    print "    _arguments -S \\"
    for (o = first[c]; o <= last[c]; o++) {
        rest = "[" escaped(help[o], "[]\\") "]"
        if (value[o] != "")
            rest = rest ":" escaped(value[o] ~ /\|/ ? name[o] : value[o], ":") ":" (takes_path(o) ? "_files" : choices(o) == "" ? " " : "(" choices(o) ")")
        print "      " quoted("*--" name[o] (value[o] == "" ? "" : "=") rest) " \\"
        if (letter[o] != "") print "      " quoted("*-" letter[o] (value[o] == "" ? "" : "+") rest) " \\"
    }
    print "      " operands " ;;"
}

END {
    print "#compdef " program "\n\nlocal command="
    if (commands > 0) print "if ((CURRENT > 2)); then command=$words[2]; shift words; ((CURRENT--)); fi"
    print "case $command in"
    for (c = 1; c <= commands; c++) {
        print "  " command[c] ")"
        arguments(c, "'*:file:_files'")
        list = list " " command[c] "\\:" quoted(summary[c])
    }
    print "  '')"
    arguments(0, commands > 0 ? quoted(":command:((" substr(list, 2) "))") : "'*:file:_files'")
    print "esac"
}
