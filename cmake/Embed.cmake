# Writes INPUT to OUTPUT as a C array called NAME, with a NUL at its end that NAME_size leaves out.
# Run with `cmake -P`.
file(SIZE "${INPUT}" size)
file(READ "${INPUT}" bytes HEX)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
file(WRITE "${OUTPUT}" "const unsigned long ${NAME}_size = ${size};\n"
                       "const unsigned char ${NAME}[] = {\n${bytes}0};\n")
