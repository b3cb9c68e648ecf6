# Turns the output of `tmux capture-pane -e` into an SVG picture. It reads bytes, so run it with
# LC_ALL=C. The variables `columns` and `rows` give the size of the terminal.
BEGIN {
  cell_width = 8.4; cell_height = 18; margin = 14
  colours[31] = "#ff7b72"; colours[33] = "#f0b040"; colours[36] = "#56c2d6"
  printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-size=\"14\" ",
    columns * cell_width + 2 * margin, rows * cell_height + 2 * margin
  print "font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\">"
  print "<style>text { white-space: pre; }</style>"
  print "<rect width=\"100%\" height=\"100%\" rx=\"6\" fill=\"#16181d\"/>"
}

function set_style(codes,    count, list, i, code) {
  count = split(codes == "" ? "0" : codes, list, ";")
  for (i = 1; i <= count; i++) {
    code = list[i] + 0
    if (code == 0) is_bold = is_dim = colour = 0
    if (code == 1) is_bold = 1
    if (code == 2) is_dim = 1
    if (code >= 30 && code <= 39) colour = code
  }
}

# Each run of text is stretched to its cells, so the columns line up in any font.
function draw(text,    characters, cells) {
  match(text, /^ */); column += RLENGTH; text = substr(text, RLENGTH + 1)
  match(text, / *$/); after = RLENGTH; text = substr(text, 1, length(text) - after)
  characters = text; gsub(/[\200-\277]/, "", characters); cells = length(characters)
  gsub(/&/, "\\&amp;", text); gsub(/</, "\\&lt;", text)
  if (cells > 0) {
    printf "<text x=\"%.1f\" y=\"%d\" textLength=\"%.1f\" fill=\"%s\"%s>%s</text>\n",
      margin + column * cell_width, margin + NR * cell_height - 4, cells * cell_width,
      colour in colours ? colours[colour] : (is_dim ? "#8b939f" : "#dfe3e8"),
      is_bold ? " font-weight=\"bold\"" : "", text
  }
  column += cells + after
}

{
  column = 0
  count = split($0, runs, /\033\[/)
  draw(runs[1])
  for (run = 2; run <= count; run++) {
    end = index(runs[run], "m")
    set_style(substr(runs[run], 1, end - 1))
    draw(substr(runs[run], end + 1))
  }
}

END { print "</svg>" }
