-- Arithmetic, branches and an array, in tight loops.
local limit, composite, primes = 300000, {}, 0
for n = 1, limit do composite[n] = false end
for n = 2, limit do
  if not composite[n] then
    primes = primes + 1
    for multiple = n * n, limit, n do composite[multiple] = true end
  end
end
local steps = 0
for start = 1, 5000 do
  local n = start
  while n > 1 do
    n = n % 2 == 0 and n // 2 or 3 * n + 1
    steps = steps + 1
  end
end
print(primes, steps)
