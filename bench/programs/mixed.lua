-- SPDX-License-Identifier: GPL-2.0-or-later
-- Calls, tables, strings and sorting.
local function fib(n)
    return n < 2 and n or fib(n - 1) + fib(n - 2)
end

local total = 0
for turn = 0, tonumber(arg[1]) - 1 do
    local counts, words = {}, {}
    for i = 0, 19999 do
        local word = "w" .. (i * 7919 + turn) % 5003
        if not counts[word] then
            words[#words + 1] = word
        end
        counts[word] = (counts[word] or 0) + i % 7
    end
    table.sort(words)
    local _, matches = table.concat(words, " "):gsub("12", "")
    total = total + fib(22) + counts[words[turn + 1]] + matches
end
print(total)
