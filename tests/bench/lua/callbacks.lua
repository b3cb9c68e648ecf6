-- A function that C calls, so that the interpreter's loop is entered for each call.
local total = 0
local text = string.rep("the quick brown fox ", 40000)
text:gsub("%a+", function(word) total = total + #word end)
print(total)
