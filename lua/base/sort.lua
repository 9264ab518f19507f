-- A stable sort that LuaJIT can compile, unlike `table.sort`.

local loopCopies = require("base.loop_copies")

---Runs this short are sorted by insertion before merging.
local RUN = 10

local sorterFor = loopCopies(function()
	---@param list any[]
	---@param precedes fun(a: any, b: any): boolean
	return function(list, precedes)
		local count = #list
		for start = 1, count, RUN do
			for next = start + 1, math.min(start + RUN - 1, count) do
				local item, at = list[next], next
				while at > start and precedes(item, list[at - 1]) and not precedes(list[at - 1], item) do
					list[at] = list[at - 1]
					at = at - 1
				end
				list[at] = item
			end
		end
		if count <= RUN then return end

		-- Merged in copies, so that an error in `precedes` loses no item.
		local from, to, width = table.move(list, 1, count, 1, {}), table.move(list, 1, count, 1, {}), RUN
		while width < count do
			for start = 1, count, 2 * width do
				local middle, stop =
					math.min(start + width, count + 1), math.min(start + 2 * width, count + 1)
				local left, right = start, middle
				for at = start, stop - 1 do
					local a, b = from[left], from[right]
					if left == middle or (right < stop and precedes(b, a) and not precedes(a, b)) then
						to[at], right = b, right + 1
					else
						to[at], left = a, left + 1
					end
				end
			end
			from, to, width = to, from, 2 * width
		end
		table.move(from, 1, count, 1, list)
	end
end)

---Sorts a list in place. Ties keep their order, also when `precedes` is true for them, as `>=` is.
---@generic T
---@param list T[]
---@param precedes fun(a: T, b: T): boolean
return function(list, precedes) sorterFor(precedes)(list, precedes) end
