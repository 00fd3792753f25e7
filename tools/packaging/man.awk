# A page with its title, and with those sections in place of the lines @SYNOPSIS@ and @OPTIONS@.
function plain(text) { return escaped(text, "\\*_") }

function list_options(c,    o) {
    for (o = first[c]; o <= last[c]; o++) {
        printf "%s*--%s*", (letter[o] == "" ? "" : "*-" letter[o] "*, "), name[o]
        print (value[o] == "" ? "" : " _" plain(value[o]) "_") "\n\t" plain(help[o]) "\n"
    }
}

FNR == 1 { print program "(1) \"fxtlint " version "\"\n" }

$0 == "@SYNOPSIS@" {
    print "# SYNOPSIS"
    for (c = commands > 0; c <= commands; c++) if (usage[c] != usage[c - 1]) print "\n" plain(usage[c])
    next
}

$0 == "@OPTIONS@" {
    print "# OPTIONS\n"
    list_options(0)
    if (commands > 0) print "# COMMANDS\n"
    for (c = 1; c <= commands; c++) {
        print "## " command[c] "\n\n" plain(summary[c]) ".\n"
        list_options(c)
    }
    next
}

{ print }
