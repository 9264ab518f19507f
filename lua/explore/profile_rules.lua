-- The part of `--profile` that says which rules ran as machine code, and what kept the others from it.

local sort = require("base.sort")
local stackSample = require("explore.stack_sample")

local MAX_RULES = 12

---@param record RuleRecord
---@return string
local function describe(record)
	local obstacle, share = record.obstacle, record.compiled / record.turns
	local latest = record.latest or {}
	local manner = (latest.hasLanes and ", in lanes" or "") .. (latest.isParallel and ", on all cores" or "")
	local how = record.compiled > 0 and "machine code" .. manner or "Lua"
	local text = string.format(
		"%7.0f%%  %-22s %s",
		100 * share,
		stackSample.place(record.place, record.place.line),
		how
	)
	if share >= 0.9 then return text end
	if not obstacle then
		return text .. ": other loops or agents keep the cells in Lua's tables, or the run is short"
	end
	local place = obstacle.line > 0 and stackSample.place({ source = obstacle.file }, obstacle.line) or "it"
	return text .. ": " .. place .. " " .. obstacle.reason
end

---@return string text Empty if no loop over cells was long enough to be tried.
return function()
	local rules, records = ifLoaded("compiler.rules"), {}
	for _, starts in pairs(rules and rules.records or {}) do
		for _, record in pairs(starts) do
			if record.place.source:find("^@") then records[#records + 1] = record end
		end
	end
	sort(
		records,
		function(a, b) return a.turns > b.turns or a.turns == b.turns and a.place.line < b.place.line end
	)
	local lines = { records[1] and "\n\ncompiled  rule for cells" or nil }
	for at = 1, math.min(#records, MAX_RULES) do
		lines[#lines + 1] = describe(records[at])
	end
	return table.concat(lines, "\n")
end
