# Writes OUTPUT, a C++ file that defines FUNCTION of HEADER: each of FILES, under its path relative to ROOT.
set(entries "")
foreach(path IN LISTS FILES)
  file(RELATIVE_PATH name ${ROOT} ${path})
  file(SIZE ${path} size)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
  string(APPEND entries "      {\"${name}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"${HEADER}\"

std::map<std::string, std::string> ${FUNCTION}() {
  return {
${entries}  };
}
")
