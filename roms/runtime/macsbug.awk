# Gives every function in GCC's assembly output a MacsBug name.
BEGIN { print "\t.include \"mac.inc\"" }

/^\t[a-z]/ { last_instruction = $1 }

$1 == ".type" && $3 == "@function" { name = $2; sub(/,$/, "", name) }

$1 == ".size" && $2 == name "," {
    # A name counts only after a return, and a function may end in a jump.
    if (last_instruction != "rts") print "\trts"
    print "\tmacsbug " name
}

{ print }
