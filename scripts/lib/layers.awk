# The program of scripts/check-layers. Its first input is the table, and its second is the list of
# source files. `search_path` names the folders in which the compiler looks for headers.

function error(message) {
  if (!(message in reported)) print "error: " message
  reported[message] = 1
  status = 1
}

function folder_of(path) { return sub(/\/[^\/]*$/, "", path) ? path : "." }

function is_below(folder, ancestor) { return index(folder, ancestor "/") == 1 }

# Returns the row that covers the folder, or "" if there is none. The most specific row wins.
function row_of(folder) {
  if (folder in position) return folder
  for (; folder != "."; folder = folder_of(folder)) {
    if ((folder "/**") in position) return folder "/**"
  }
  return ""
}

# Returns the project's file that an #include line in `folder` names, or "" if it names none.
function resolve(folder, name,    count, folders, i, path) {
  count = split(folder " " search_path, folders, " ")
  for (i = 1; i <= count; i++) {
    path = folders[i] == "." ? name : folders[i] "/" name
    while (sub(/[^\/.]+\/\.\.\//, "", path)) continue
    if (path in is_source) return path
  }
  return ""
}

function may_include(from, to) {
  if (group[from] == group[to]) return position[to] <= position[from]
  return (group[from], group[to]) in may_use
}

function check_include(file, place, header,    here, there, from, to) {
  here = folder_of(file)
  there = folder_of(header)
  from = row_of(here)
  to = row_of(there)
  if (here == there || to == "") return
  if (!may_include(from, to)) error(place ": " from " may not include " header)

  # A row that ends in /** makes one unit of a folder and those below it, but not of two siblings.
  if (from == to && (is_below(here, there) || is_below(there, here))) return
  if (!((here, there) in first_include)) {
    first_include[here, there] = place
    if ((there, here) in first_include) {
      error(here " and " there " include each other: " place " and " first_include[there, here])
    }
  }
}

function check_file(file,    line, number, parts, header) {
  while ((getline line < file) > 0) {
    number++
    if (line !~ /^[ \t]*#[ \t]*include[ \t]*["<]/) continue
    split(line, parts, /["<>]/)
    header = resolve(folder_of(file), parts[2])
    if (header != "") {
      check_include(file, file ":" number, header)
    } else if (line ~ /include[ \t]*"/) {
      error(file ":" number ": there is no " parts[2] " in the project")
    }
  }
  close(file)
}

NR != FNR { is_source[sources[++source_count] = $0] = 1; next }
/^(#|$)/ { next }
/^\[/ {
  current = substr($1, 2, length($1) - 2)
  for (i = 2; i <= NF; i++) may_use[current, $i] = 1
  next
}
{ position[$1] = NR; group[$1] = current }

END {
  if (source_count == 0) error("there are no source files")
  for (n = 1; n <= source_count; n++) {
    if (row_of(folder_of(sources[n])) == "") {
      error(folder_of(sources[n]) " has source files, but no row in scripts/layers.txt")
    } else {
      check_file(sources[n])
    }
  }
  exit status
}
