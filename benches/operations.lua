-- The cost of each operation whose size a model chooses, for each item, at three sizes.
-- A cost that stays level is linear. ONLY=pattern picks some.

local cases = require("operations.cases")
local subjects = require("operations.subjects")

local SIZES = { 1e3, 1e5, 1e6 }

local function seconds(operation, n)
	local subject, second = subjects[operation[2]](n)
	if n > SIZES[1] then collectgarbage() end
	local started = os.clock()
	if operation.each then
		(subject.cells and forEachCell or forEachAgent)(
			subject,
			function(member) operation.each(member, subject, second) end
		)
	else
		operation[3](subject, second)
	end
	return os.clock() - started
end

print("| Nanoseconds for each item | 1,000 | 100,000 | 1,000,000 |\n|---|---|---|---|")
for _, operation in ipairs(cases) do
	local row = { "", operation[1] }
	for _, n in ipairs(operation[1]:find(os.getenv("ONLY") or "") and SIZES or {}) do
		local best = math.huge
		for _ = 1, n < 1e4 and 8 or 1 do
			best = math.min(best, seconds(operation, n))
		end
		row[#row + 1] = string.format("%.0f", best / n * 1e9)
	end
	if row[3] then print((table.concat(row, " | ") .. " |"):sub(2)) end
	io.stdout:flush()
end
