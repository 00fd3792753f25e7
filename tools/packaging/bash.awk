# Completion for bash. Where it offers nothing, bash falls back to file names.
END {
    print "_" program "() {"
    print "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command= words="
    print "    if [[ $current == = ]]; then current="
    print "    elif [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi"
    if (commands > 0) print "    ((COMP_CWORD == 1)) || command=${COMP_WORDS[1]}"
    print "    case $command:$previous:$current in"
    for (c = 0; c <= commands; c++) {
        words = ""
        for (o = first[c]; o <= last[c]; o++) {
            words = words " --" name[o]
            if (value[o] == "" || takes_path(o)) continue
            pattern = command[c] ":--" name[o] ":*" (letter[o] == "" ? "" : " | " command[c] ":-" letter[o] ":*")
            print "    " pattern ") words='" choices(o) "'; compopt +o default 2>/dev/null ;;"
        }
        print "    " command[c] ":*:-*) words='" substr(words, 2) "' ;;"
        names = names " " command[c]
    }
    if (commands > 0) print "    :*) words='" substr(names, 3) "' ;;"
    print "    esac"
    print "    COMPREPLY=($(compgen -W \"$words\" -- \"$current\"))"
    print "}"
    print "complete -o default -F _" program " " program
}
