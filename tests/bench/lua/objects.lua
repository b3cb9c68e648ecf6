-- Tables, methods, strings and garbage.
local Node = {}
Node.__index = Node
function Node.new(depth)
  local node = setmetatable({ name = "node " .. depth }, Node)
  if depth > 0 then node.left, node.right = Node.new(depth - 1), Node.new(depth - 1) end
  return node
end
function Node:size()
  return #self.name + (self.left and self.left:size() + self.right:size() or 0)
end
local total = 0
for _ = 1, 12 do total = total + Node.new(11):size() end
print(total)
