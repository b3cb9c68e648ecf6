# Reads the output of `ctest --output-on-failure`. It prints a line for each test that failed, and
# then what each of them printed. Of a long output it keeps the start, where an assertion or an
# exception gives its cause, and the end. It prints nothing if no test failed.
BEGIN {
  kept_at_each_end = 10
  longest_line = 200
}

/^ *Start +[0-9]+: |^[0-9]+% tests passed/ { is_in_output = 0 }

/^ *[0-9]+\/[0-9]+ Test +#[0-9]+: / {
  is_in_output = /\*\*\*/ && !/\*\*\*Skipped/
  if (!is_in_output) next
  sub(/^[^:]*: /, "")
  sub(/ \.+[^.*]*\*\*\*/, ": ")
  gsub(/  +/, " ")
  titles[++tests] = $0
  next
}

# GoogleTest's lines about its progress say nothing of the error.
/^(\[(=+|-+| RUN +| +(PASSED|FAILED) +)\]|Note: Google Test filter| 1 FAILED TEST|$)/ { next }

is_in_output { lines[tests, ++counts[tests]] = substr($0, 1, longest_line) }

END {
  for (test = 1; test <= tests; test++) print titles[test]
  for (test = 1; test <= tests; test++) {
    print "--- " titles[test]
    for (line = 1; line <= counts[test]; line++) {
      if (line <= kept_at_each_end || line > counts[test] - kept_at_each_end) {
        print lines[test, line]
      } else if (line == kept_at_each_end + 1) {
        print "[...]"
      }
    }
  }
}
