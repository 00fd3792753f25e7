# Completion for fish.
function quoted(text) { return "'" escaped(text, "'\\") "'" }

END {
    for (c = 0; c <= commands; c++) {
        start = "complete -c " program
        if (c > 0) print start " -n __fish_use_subcommand -f -a " command[c] " -d " quoted(summary[c])
        if (commands > 0) start = start " -n " (c > 0 ? quoted("__fish_seen_subcommand_from " command[c]) : "__fish_use_subcommand")
        for (o = first[c]; o <= last[c]; o++) {
            line = start " -l " name[o] (letter[o] == "" ? "" : " -s " letter[o])
            if (value[o] != "") line = line (takes_path(o) ? " -r" : " -x")
            print line (choices(o) == "" ? "" : " -a " quoted(choices(o))) " -d " quoted(help[o])
        }
    }
}
